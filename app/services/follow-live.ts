import { asPlayed, countOutputs, describeProgram } from '../../shared/engine/player/assemble';
import { listSoundNames } from '../../shared/engine/player/controls';
import type { Program } from '../../shared/engine/player/program';
import type { LivePatch } from '../live/live';
import { recordUse } from '../workspace/selection';
import { versionsByFile } from '../workspace/sessions';
import { settingsOf, type Session, type Settings } from '../workspace/state';
import type { Context } from './context';
import { followInput } from './live-input';
import { followProbes } from './live-probes';
import { storeGestures } from './live-values';
import { loadSoundfiles, soundRow } from './media';
import { buildPatch, resolveStoredValues } from './patch';
import { keepRecordings } from './recordings';

const secondsPerUse = 5;

/** For writes that no caller waits for. If the disk is full, the next edit reports it. */
const ignoreFailure = (write: Promise<unknown>) => void write.catch(() => undefined);

/** The old description where it still holds, so that views are not built again. */
function describe(old: LivePatch | null, good: Session & { program: Program }, settings: Settings) {
  const { filename, sha1, program, voices } = buildPatch(good, good.program, settings);
  const sameText = old?.filename === filename && old.sha1 === sha1;
  if (sameText && old.program.key === program.key) {
    return old.voices === voices ? old : { ...old, voices, outputs: countOutputs(program, voices) };
  }
  return { filename, sha1, ...describeProgram(program, voices) };
}

/** Hands the engine the last version that compiled, with its values, voices and sounds as stored. */
function syncLivePatch(app: Context): void {
  const { live, store } = app;
  const current = app.patch.get();
  const old = live.patch.get();
  const good = current.status === 'ready' ? current : old;
  if (good?.filename !== old?.filename) {
    ignoreFailure(storeGestures(app, { drags: true }));
    live.values.dropMoves(live.values.targets);
  }
  const gone = !good || !versionsByFile(store.workspace).has(good.filename);
  // A patch that was renamed plays on until it has been compiled under its new name.
  if (gone && current.status === 'compiling') return;
  if (gone || current.status === 'none') {
    live.follow(null);
    return;
  }

  const settings = settingsOf(store.workspace, good.filename);
  const patch = describe(old, good, settings);
  const { voices } = patch;
  const program = live.probes.substitute(patch.program);
  const played = asPlayed(program, voices);
  const soundKeys = listSoundNames(played).map((name) => soundRow(store.workspace, name)?.sha1);
  const source = {
    key: [program.key, voices, ...soundKeys].join(),
    program,
    voices,
    sounds: async () => (await loadSoundfiles(app, played, live.sampleRate)).sounds,
  };
  live.follow({ patch, source, stored: resolveStoredValues(patch.controls, settings) });
}

function countUse({ live, store }: Context): (clock: number) => void {
  let counted = 0;
  return (clock) => {
    const patch = live.patch.get();
    if (!patch || live.audio.get() !== 'on') counted = clock;
    if (!patch || clock - counted < secondsPerUse * live.sampleRate) return;
    counted = clock;
    ignoreFailure(store.commit((workspace) => recordUse(workspace, patch, Date.now())));
  };
}

/** Ties the live engine to the workspace, both ways, and silences it when `lifetime` ends. */
export function followLive(app: Context, lifetime: AbortSignal): void {
  const { live, store } = app;
  const showAudio = () =>
    store.setTab({
      audio: live.audio.get() === 'on' || live.songTransport.get().playing ? 'on' : 'off',
    });
  const stops = [
    app.patch.subscribe(() => syncLivePatch(app)),
    store.subscribe(() => syncLivePatch(app)),
    followInput(app),
    followProbes(app),
    live.probes.compiled.subscribe(() => syncLivePatch(app)),
    keepRecordings(app),
    live.audio.subscribe(showAudio),
    live.songTransport.subscribe(showAudio),
    live.values.rests.subscribe(() => ignoreFailure(storeGestures(app, { drags: false }))),
    live.clock.subscribe(countUse(app)),
  ];
  syncLivePatch(app);
  lifetime.addEventListener('abort', () => {
    for (const stop of stops) stop();
    live.close();
  });
}
