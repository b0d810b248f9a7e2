import { Failure } from '../../shared/contract/errors';
import type { Recorded } from '../live/live';
import { joinPieces } from '../live/recorder';
import { withChanges } from '../workspace/changes';
import { recordStep } from '../workspace/history';
import { person } from '../workspace/state';
import type { Context } from './context';
import { stampNow } from './call';

/** `recording-2026-03-14-150926.wav`, in local time. */
function nameRecording(startedAt: number): string {
  const local = new Date(startedAt - new Date(startedAt).getTimezoneOffset() * 60_000);
  return `recording-${local.toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')}.wav`;
}

/** Adds a recording to the workspace's sounds, as one step, and only then removes its pieces. */
async function keepAsSound(app: Context, { wav, durationMs, startedAt }: Recorded): Promise<void> {
  if (durationMs > 0) {
    const wanted = nameRecording(startedAt);
    const row = await app.sounds.put(wanted, new Uint8Array(await wav.arrayBuffer()));
    let name = wanted;
    await app.store.commit((workspace) => {
      const isTaken = () => (workspace.sounds.get(name) ?? row).sha1 !== row.sha1;
      for (let n = 2; isTaken(); n++) name = wanted.replace('.wav', `-${n}.wav`);
      const step = { ...stampNow({ actor: person }), label: `recorded ${name}` };
      return recordStep(workspace, withChanges(workspace, [['sounds', name, row]]), step);
    });
    app.recordings.notify(
      `A recording of ${(durationMs / 1000).toFixed(1)} s had not been saved, so it is kept among the sounds as ${name}.`,
    );
  }
  await app.recordings.remove(startedAt);
}

/**
 * Stores each recording while it is made. One that is cut off becomes a sound of the workspace: at
 * once after Stop, and at the next start if the page went. The result ends this.
 */
export function keepRecordings(app: Context): () => void {
  const { recordings } = app;
  const { recorder } = app.live;
  const report = (thrown: unknown) =>
    recordings.notify(
      `A recording could not be stored; save it from the Run view. ${Failure.from(thrown).message}`,
    );
  const stops = [
    recorder.piece.subscribe((piece) => void (piece && recordings.append(piece).catch(report))),
    recorder.recorded.subscribe((recorded) => {
      if (recorded?.cutOff) keepAsSound(app, recorded).catch(report);
    }),
  ];
  recordings.readAll().then((left) => {
    for (const recording of left) recorder.recorded.set(joinPieces(recording, true));
  }, report);
  return () => stops.forEach((stop) => stop());
}
