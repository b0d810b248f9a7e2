import { createEffect, createMemo, createSignal, onCleanup, type Accessor } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import type { Diagnostic } from '../../../shared/contract/tools/fields';
import { buildPatch, countChannels, type Channels } from '../../services/patch';
import { activePatch } from '../../workspace/sessions';
import { settingsOf } from '../../workspace/state';
import { watch, type Studio } from '../studio';
import type { ShownText } from './client';

/** What the compiler says of the text in the editor. */
export type Check =
  | { status: 'empty' | 'held' | 'checking' }
  | { status: 'compiles'; channels: Channels | undefined }
  | { status: 'wrong'; diagnostics: Diagnostic[] };

/** Long enough that a word is not flagged while it is being typed. */
const pauseMs = 450;

const failed = (file: string, { message, hint }: Failure): Check => ({
  status: 'wrong',
  diagnostics: [{ file, line: 0, message, hint }],
});

/** Compiles what is shown in the background, after each pause in the typing. */
export function createCheck(studio: Studio, shown: Accessor<ShownText>): Accessor<Check> {
  const [check, setCheck] = createSignal<Check>({ status: 'checking' });
  const state = watch(studio.store);
  const patch = watch(studio.patch);
  const held = createMemo(() => state().tab.heldBack === shown().place?.sha1);
  const importable = createMemo(() => state().workspace.versions);
  const voices = createMemo(
    () => settingsOf(state().workspace, shown().place?.filename ?? '').voices,
  );

  const isActivePatch = createMemo(() => {
    const [active, { place }] = [activePatch(state().workspace), shown()];
    return active?.filename === place?.filename && active?.sha1 === place?.sha1;
  });

  /** The active patch's own text is compiled for playing already. */
  const checkActivePatch = (sha1: string): Check => {
    const now = patch();
    if (now.status === 'none' || now.sha1 !== sha1) return { status: 'checking' };
    if (now.status === 'ready') {
      const settings = settingsOf(studio.store.workspace, now.filename);
      return {
        status: 'compiles',
        channels: countChannels(buildPatch(now, now.program, settings)),
      };
    }
    if (now.status === 'failed') return failed(now.filename, now.failure);
    if (now.status === 'rejected') return { ...now.rejection, status: 'wrong' };
    return { status: 'checking' };
  };

  createEffect(() => {
    const { place, stored, text } = shown();
    if (!place || held()) {
      setCheck({ status: place ? 'held' : 'empty' });
      return;
    }
    const { filename, sha1 } = place;
    voices();
    if (text === stored && isActivePatch()) {
      setCheck(checkActivePatch(sha1));
      return;
    }
    importable();
    setCheck({ status: 'checking' });
    const attempt = new AbortController();
    const run = async () => {
      const { signal } = attempt;
      const outcome = await studio.run('check_text', { filename, sha1, text }, { signal }).then(
        (checked): Check =>
          checked.ok ? { ...checked, status: 'compiles' } : { ...checked, status: 'wrong' },
        (thrown: unknown) => failed(filename, Failure.from(thrown)),
      );
      if (!signal.aborted) setCheck(outcome);
    };
    const timer = setTimeout(() => void run(), text === stored ? 0 : pauseMs);
    onCleanup(() => {
      clearTimeout(timer);
      attempt.abort();
    });
  });
  return check;
}
