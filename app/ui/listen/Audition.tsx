import Play from 'lucide-solid/icons/play';
import Square from 'lucide-solid/icons/square';
import { createUniqueId, onCleanup, Show, type JSX } from 'solid-js';
import type { Audio } from '../../analysis/audio';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';

interface AuditionProps {
  /** Called at the click. Without it, the button is disabled. */
  audio: (() => Audio) | undefined;
  /** Names it in `live.auditioning`. */
  id?: string;
  label: string;
  children: JSX.Element;
}

/** A button that plays some samples, with the live patch hushed, and stops them again. */
export function Audition(props: AuditionProps) {
  const { live } = useStudio();
  const auditioning = watch(live.auditioning);
  const own = createUniqueId();
  const isPlaying = () => auditioning() === (props.id ?? own);
  const toggle = () => {
    if (isPlaying()) live.stopAudition();
    else if (props.audio) void attempt(live.audition(props.audio(), props.id ?? own));
  };
  onCleanup(() => isPlaying() && live.stopAudition());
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
