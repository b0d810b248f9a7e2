import Play from 'lucide-solid/icons/play';
import Square from 'lucide-solid/icons/square';
import { createUniqueId, onCleanup, Show, type JSX } from 'solid-js';
import type { Audio } from '../../../shared/engine/analysis/audio';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';

interface PreviewButtonProps {
  /** Called at the click. Without it, the button is disabled. */
  audio: (() => Audio) | undefined;
  /** Names it in `live.previewing`. */
  id?: string;
  label: string;
  children: JSX.Element;
}

/** A button that plays some samples, with the live patch muted, and stops them again. */
export function PreviewButton(props: PreviewButtonProps) {
  const { live } = useStudio();
  const previewing = watch(live.previewing);
  const own = createUniqueId();
  const isPlaying = () => previewing() === (props.id ?? own);
  const toggle = () => {
    if (isPlaying()) live.stopPreview();
    else if (props.audio) void attempt(live.preview(props.audio(), props.id ?? own));
  };
  onCleanup(() => isPlaying() && live.stopPreview());
  return (
    <Button
      aria-label={props.label}
      aria-pressed={isPlaying()}
      disabled={!props.audio}
      onClick={toggle}
    >
      <Show when={isPlaying()} fallback={<Play />}>
        <Square />
      </Show>
      {props.children}
    </Button>
  );
}
