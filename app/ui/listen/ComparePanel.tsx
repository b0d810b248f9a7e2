import { For, Show } from 'solid-js';
import type { Take } from '../../../shared/contract/tools/take';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';
import { useStudio } from '../studio';
import { PreviewButton } from './PreviewButton';
import { Outcome, createLatestResult, useReadyPatch } from './latest-result';
import { Spectrogram } from './Spectrogram';

/** Both pictures share one scale, so that a difference in level shows. */
const topDb = -6;
const sides = [
  ['recording', 'Recording'],
  ['patch', 'Patch'],
] as const;

interface ComparePanelProps {
  take: Take;
  sounds: string[];
  /** One of `sounds`, if any is chosen. */
  name: string | undefined;
  onName: (name: string) => void;
  onFile: (file: File) => void;
}

/** The patch beside a recording, with what to change. It follows the patch and its controls. */
export function ComparePanel(props: ComparePanelProps) {
  const { run } = useStudio();
  const sound = useReadyPatch();
  const compared = createLatestResult(
    () => (sound() && props.name ? { sound: props.name, take: props.take } : null),
    (asked, signal) => run('compare_with_sound', asked, { signal }),
  );
  let picker!: HTMLInputElement;

  return (
    <>
      <div class="listen-row">
        <Show when={props.sounds.length > 0}>
          <select aria-label="Recording" onChange={({ target }) => props.onName(target.value)}>
            <option value="" selected={!props.name}>
              Choose a sound…
            </option>
            <For each={props.sounds}>
              {(name) => (
                <option value={name} selected={name === props.name}>
                  {name}
                </option>
              )}
            </For>
          </select>
        </Show>
        <Button onClick={() => picker.click()}>Open a recording…</Button>
        <input
          ref={(input) => (picker = input)}
          hidden
          type="file"
          accept="audio/*,.wav,.flac,.mp3,.ogg"
          onChange={({ target }) => {
            if (target.files?.[0]) props.onFile(target.files[0]);
            target.value = '';
          }}
        />
      </div>
      <Show
        when={props.name}
        fallback={
          <p class="drop-hint muted">
            Drop a WAV, FLAC, MP3 or Ogg file here. The patch is played at its note, and you are
            told what to change to come closer.
          </p>
        }
      >
        <Outcome of={compared} waiting="Comparing…">
          {(comparison) => (
            <>
              <p>{forPerson(comparison().summary)}</p>
              <Show when={comparison().sounds}>
                {(sounds) => (
                  <div class="pair">
                    <For each={sides}>
                      {([side, title]) => (
                        <div>
                          <Spectrogram
                            audio={sounds()[side]}
                            topDb={topDb}
                            label={`Spectrogram of the ${side}`}
                          />
                          <PreviewButton label={`Hear the ${side}`} audio={() => sounds()[side]}>
                            {title}
                          </PreviewButton>
                        </div>
                      )}
                    </For>
                  </div>
                )}
              </Show>
              <ul class="cards">
                <For each={comparison().differences}>
                  {({ message, hint }) => (
                    <li>
                      <div>
                        <p>{message}</p>
                        <p class="muted">{forPerson(hint)}</p>
                      </div>
                    </li>
                  )}
                </For>
                <For each={comparison().warnings}>
                  {(warning) => <li class="muted">{forPerson(warning)}</li>}
                </For>
              </ul>
            </>
          )}
        </Outcome>
      </Show>
    </>
  );
}
