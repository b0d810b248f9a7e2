import type { Take } from '../../contract/tools/take';
import { round } from '../analysis/audio';
import { keyInName, keyOfHz, noteName } from '../analysis/notes';
import type { SoundProfile } from '../analysis/profile';
import { listControls } from '../player/controls';
import type { Program } from '../player/program';
import { completeTake, setsPitch } from './default-take';

/** Room for the patch to start later than the recording, and still to last as long. */
const slackMs = 400;

/**
 * Completes a take so that it plays a patch as a recording was played, wherever it does not say: an
 * instrument gets the recording's note, and a key or a button is held for as long.
 */
export function takeLikeRecording(
  program: Program,
  take: Take,
  { report, holdMs: held, durationMs: length }: SoundProfile,
  {
    name,
    note: given,
    velocity,
  }: { name: string; note?: number | undefined; velocity?: number | undefined },
): { take: Take & { durationMs: number }; warnings: string[] } {
  const full = completeTake(program, take);
  const holdMs = Math.ceil(held >= length ? length + slackMs : held);
  const events = [...(take.notes ?? []), ...(take.script ?? [])];
  const starts = events.map(({ atMs = 0 }) => atMs);
  const startMs = starts.length > 0 ? starts.reduce((a, b) => Math.min(a, b)) : 0;
  const durationMs = take.durationMs ?? Math.ceil(startMs + length + slackMs);

  const added = full.script?.slice(take.script?.length ?? 0) ?? [];
  const [press, release] = added;
  if (press && release && added.length === 2) {
    const timed = [press, { ...release, atMs: press.atMs + holdMs }];
    const script = [...(take.script ?? []), ...timed.filter(({ atMs }) => atMs < durationMs)];
    return { take: { ...full, script, durationMs }, warnings: [] };
  }
  const [usual] = take.notes ? [] : (full.notes ?? []);
  if (!usual) return { take: { ...full, durationMs }, warnings: [] };

  const heard =
    given ??
    (setsPitch(listControls(program), take) ? usual.note : report.f0Hz && keyNear(report.f0Hz));
  const named = keyInName(name);
  const note = heard ?? named ?? usual.note;
  const guess = `${name} has no one pitch, so ${noteName(Math.round(note))} is a guess${named === null ? '' : ' from its name'}. Give notes if you know better.`;
  return {
    take: {
      ...full,
      notes: [{ ...usual, note, holdMs, ...(velocity && { velocity }) }],
      durationMs,
    },
    warnings: heard === null ? [guess] : [],
  };
}

/** A recording that is out of tune is followed, since its tuning is no fault of the patch. */
function keyNear(hz: number): number {
  const key = Math.min(127, keyOfHz(hz));
  return Math.abs(key - Math.round(key)) < 0.03 ? Math.round(key) : round(key, 2);
}
