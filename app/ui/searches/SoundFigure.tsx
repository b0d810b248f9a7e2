import { Show } from 'solid-js';
import type { Audio } from '../../../shared/engine/analysis/audio';
import { PreviewButton } from '../listen/PreviewButton';
import { Spectrogram } from '../listen/Spectrogram';

/** A small spectrogram, over a button that plays the sound. `name` is for screen readers. */
export function SoundFigure(props: {
  title: string;
  name: string;
  audio: Audio | undefined;
  topDb: number;
}) {
  const playable = (audio = props.audio) => audio && (() => audio);
  return (
    <figure>
      <div class="search-picture">
        <Show when={props.audio}>
          {(audio) => (
            <Spectrogram
              small
              audio={audio()}
              topDb={props.topDb}
              label={`Spectrogram of ${props.name}`}
            />
          )}
        </Show>
      </div>
      <figcaption>
        <PreviewButton label={`Play ${props.name}`} audio={playable()}>
          Play
        </PreviewButton>
        <span class="clipped">{props.title}</span>
      </figcaption>
    </figure>
  );
}
