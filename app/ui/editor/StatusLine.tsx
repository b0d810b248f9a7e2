import { Match, Show, Switch, type JSX } from 'solid-js';
import type { FailureData } from '../../../shared/contract/errors';
import { isSongName } from '../../../shared/contract/project-files';
import { formatKeys } from '../kit/keys';
import { forPerson } from '../kit/for-person';
import { useStudio, watch } from '../studio';
import type { Check } from './check';
import type { ShownText } from './client';

interface StatusProps {
  shown: ShownText;
  check: Check;
  /** Why the typing is not stored. */
  failure: FailureData | null;
  commit: () => void;
  discard: () => void;
  showError: () => void;
  focusCode: () => void;
  /** Whether to say how the keyboard gets out of the code. */
  saysWayOut: boolean;
  children?: JSX.Element;
}

/** Near this share of real time, the sound begins to break up. */
const heavyLoad = 0.8;

const words = {
  empty: 'No patch',
  held: 'Not compiled',
  checking: 'Compiling',
  compiles: 'Compiled',
  wrong: 'Error',
};
const songWords = { ...words, checking: 'Checking', compiles: 'Checked' };

/** The first error, and a line that says whether the text compiles and is committed. */
export function StatusLine(props: StatusProps) {
  const { live } = useStudio();
  const [audio, load] = [watch(live.audio), watch(live.load)];
  const word = () =>
    (isSongName(props.shown.place?.filename ?? '') ? songWords : words)[props.check.status];
  const isDraft = () => props.shown.text !== props.shown.stored;
  const error = () => (props.check.status === 'wrong' ? props.check.diagnostics[0] : undefined);
  const place = () => {
    const { file, line = 0 } = error() ?? {};
    if (line < 1) return '';
    return file === props.shown.place?.filename ? `Line ${line}` : `${file ?? ''}, line ${line}`;
  };
  const channels = () => {
    const counts = props.check.status === 'compiles' && props.check.channels;
    return counts && `${counts.inputs} in, ${counts.outputs} out`;
  };
  /** These buttons go away with the draft. A finger would not want the keyboard back. */
  const settle = (event: MouseEvent, action: () => void) => {
    if ((event as PointerEvent).pointerType !== 'touch') props.focusCode();
    action();
  };

  return (
    <>
      <div role="status">
        <Switch>
          <Match when={props.failure}>
            {(failure) => (
              <p class="editor-problem">
                {failure().message} <span class="muted">{forPerson(failure().hint)}</span>
              </p>
            )}
          </Match>
          <Match when={error()}>
            {(problem) => (
              <button type="button" class="editor-problem" onClick={() => props.showError()}>
                <b>{place()}</b> {problem().message}
                <span class="muted">{forPerson(problem().hint)}</span>
              </button>
            )}
          </Match>
        </Switch>
      </div>
      <div class="editor-status" role="group" aria-label="Editor status">
        <span class={`editor-check ${props.check.status}`}>{word()}</span>
        <Show when={!props.saysWayOut} fallback={<span>Esc, then Tab leaves the code</span>}>
          <span class="editor-detail">{channels()}</span>
        </Show>
        <Show when={audio() === 'on'}>
          <span class={load() > heavyLoad ? 'editor-overload' : 'editor-detail'}>
            DSP load {Math.max(1, Math.round(load() * 100))}%
          </span>
        </Show>
        <span class="editor-saving">
          <Show when={props.shown.place}>
            <Show when={isDraft()} fallback={<span>Saved</span>}>
              <span class="editor-draft">Draft</span>
              <button
                type="button"
                aria-label="Discard draft"
                onClick={(event) => settle(event, props.discard)}
              >
                Discard
              </button>
              <button
                type="button"
                class="editor-commit"
                onClick={(event) => settle(event, props.commit)}
              >
                Commit <kbd aria-hidden="true">{formatKeys('Mod+S')}</kbd>
              </button>
            </Show>
          </Show>
          {props.children}
        </span>
      </div>
    </>
  );
}
