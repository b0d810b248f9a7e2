interface SplitterProps {
  label: string;
  /** The side on which the pane that it sizes lies. */
  pane: 'left' | 'right' | 'below';
  value: number;
  min: number;
  max: number;
  /** The sizes are in per cent of the window's width, not in pixels. */
  inPercent?: boolean;
  /** Restored by a double-click. */
  usual: number;
  onChange: (value: number) => void;
}

const keyStepPx = 24;

/** The line between two panes, moved by dragging or with the arrow keys. */
export function Splitter(props: SplitterProps) {
  const upright = () => props.pane !== 'below';
  const along = ({ clientX, clientY }: PointerEvent) => (upright() ? clientX : clientY);
  const move = (from: number, pixels: number) => {
    const perPixel = props.inPercent ? 100 / innerWidth : 1;
    const to = from + pixels * perPixel * (props.pane === 'left' ? 1 : -1);
    props.onChange(Math.min(props.max, Math.max(props.min, to)));
  };
  let grip = { at: 0, value: 0 };

  return (
    <div
      class="splitter"
      role="separator"
      tabindex="0"
      aria-label={props.label}
      aria-orientation={upright() ? 'vertical' : 'horizontal'}
      aria-valuemin={props.min}
      aria-valuemax={props.max}
      aria-valuenow={Math.round(props.value)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grip = { at: along(event), value: props.value };
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          move(grip.value, along(event) - grip.at);
      }}
      onDblClick={() => props.onChange(props.usual)}
      onKeyDown={(event) => {
        const arrows = upright() ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown'];
        if (!arrows.includes(event.key)) return;
        event.preventDefault();
        move(props.value, event.key === arrows[0] ? -keyStepPx : keyStepPx);
      }}
    />
  );
}
