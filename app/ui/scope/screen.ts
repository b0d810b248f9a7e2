import type { Spacing } from './axes';
import type { Trace } from './trace';
import type { TriggerSettings } from './trigger';

/** What one of the scope's screens shows. */
export interface ScopeSettings {
  display: 'waveform' | 'spectrum' | 'spectrogram';
  spacing: Spacing;
  spanMs: number;
  trigger: TriggerSettings;
}

/** A canvas in CSS pixels, with the theme's colours. */
export interface Screen {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  colours: Record<'line' | 'muted' | 'text' | 'accent', string>;
}

/** A place on the screen, from 0 to 1 both ways, from its top left corner. */
export interface Cursor {
  x: number;
  y: number;
}

/** Draws a trace, and says what lies under the cursor, or with none, what stands out. */
export type Painter = (
  screen: Screen,
  trace: Trace,
  settings: ScopeSettings,
  cursor: Cursor | null,
) => string;

/** A line down the screen, with its label at the foot. */
export function markX({ context, height, colours }: Screen, x: number, label: string): void {
  context.fillStyle = colours.line;
  context.fillRect(Math.round(x), 0, 1, height);
  context.fillStyle = colours.muted;
  context.fillText(label, x + 4, height - 4);
}

/** A line across the screen, with its label at the left. */
export function markY({ context, width, colours }: Screen, y: number, label: string): void {
  context.fillStyle = colours.line;
  context.fillRect(0, Math.round(y), width, 1);
  context.fillStyle = colours.muted;
  context.fillText(label, 5, y - 3);
}

/** Draws the cursor's crosshair. */
export function markCursor(
  { context, height, width, colours }: Screen,
  x: number,
  y: number,
): void {
  context.fillStyle = colours.text;
  context.globalAlpha = 0.4;
  context.fillRect(Math.round(x), 0, 1, height);
  context.fillRect(0, Math.round(y), width, 1);
  context.globalAlpha = 1;
}
