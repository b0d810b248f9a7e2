import type { Control } from '../../../../shared/engine/player/controls';

/** How widgets read and move controls. The studio and an exported app each provide one. */
export interface ControlSurface {
  /** A control's value or a bargraph's reading. It is reactive. */
  value: (control: Control) => number;
  /** Sets values as part of a gesture. */
  move: (values: Record<string, number>) => void;
  /** Ends the gesture: all its moves together are one edit. */
  endGesture: () => void;
  /** Ends it too, unless more moves follow at once, which then belong to the same edit. */
  endGestureSoon?: () => void;
  /** Holds or releases a button, which is no edit. */
  press: (path: string, down: boolean) => void;
}

/** What every widget is given. */
export interface WidgetProps {
  control: Control;
  surface: ControlSurface;
}

/** A gesture of one move. */
export function setValue({ control, surface }: WidgetProps, value: number): void {
  surface.move({ [control.path]: value });
  surface.endGesture();
}
