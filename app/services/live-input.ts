import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import type { LiveInput } from '../../shared/contract/tools/transport';
import type { InputSource } from '../live/input';
import type { Call } from './call';
import type { Context } from './context';
import { loadRecording, soundRow } from './media';

const silence = { type: 'silence' } as const;

async function loadInputSource(
  app: Context,
  input: LiveInput,
  files: Call['files'],
): Promise<InputSource> {
  const { type, levelDb } = input;
  if (type === 'microphone') return { type };
  if (type !== 'file' && type !== 'sound') return { ...input, type };
  const loaded = await loadRecording(app, { ...input, type }, { files }, app.live.sampleRate);
  return loaded ? { type: 'loop', audio: loaded.sound, levelDb } : silence;
}

/** Waits for the person to answer the browser's question, but no longer than a call may take. */
export async function awaitPermission(
  { live }: Context,
  what: string,
  ask: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const patience = new AbortController();
  const late = live.wait(limits.callMs - 5000).then(() => {
    patience.abort();
    throw new Failure(
      'timeout',
      `The browser asked whether to allow ${what}, and has had no answer.`,
      'The question is beside the address of the Famulus tab. Answer it, and choose again.',
    );
  });
  await Promise.race([ask(patience.signal), late]);
}

/** Feeds the live patch with this input, and notes it in the state. */
export async function setInput(app: Context, input: LiveInput, files: Call['files']) {
  const source = await loadInputSource(app, input, files);
  const choose = (signal?: AbortSignal) => app.live.input.choose(source, signal);
  await (input.type === 'microphone' ? awaitPermission(app, 'the microphone', choose) : choose());
  if (JSON.stringify(input) !== JSON.stringify(app.store.get().tab.input)) {
    app.store.setTab({ input });
  }
}

/** A looped sound that is replaced is heard anew, and one that is deleted leaves silence. */
export function followInput(app: Context): () => void {
  let before = app.store.workspace;
  return app.store.subscribe(({ workspace, tab: { input } }) => {
    const { type, name = '' } = input;
    const [old, row] = [soundRow(before, name), soundRow(workspace, name)];
    before = workspace;
    if (type !== 'sound' || old?.sha1 === row?.sha1) return;
    setInput(app, row ? input : silence, null).catch(() => undefined);
  });
}
