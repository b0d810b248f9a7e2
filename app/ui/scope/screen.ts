import type { Spacing } from './axes';
import type { Trace } from './trace';
import type { TriggerSettings } from './trigger';

export interface ScopeSettings {
  display: 'waveform' | 'spectrum' | 'spectrogram';
  spacing: Spacing;
  spanMs: number;
  trigger: TriggerSettings;
}

/** A canvas in CSS pixels, with the theme's colours. */
export interface Screen {
  pen: CanvasRenderingContext2D;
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
export function markX({ pen, height, colours }: Screen, x: number, label: string): void {
  pen.fillStyle = colours.line;
  pen.fillRect(Math.round(x), 0, 1, height);
  pen.fillStyle = colours.muted;
  pen.fillText(label, x + 4, height - 4);
}

/** A line across the screen, with its label at the left. */
export function markY({ pen, width, colours }: Screen, y: number, label: string): void {
  pen.fillStyle = colours.line;
  pen.fillRect(0, Math.round(y), width, 1);
  pen.fillStyle = colours.muted;
  pen.fillText(label, 5, y - 3);
}

export function markCursor({ pen, height, width, colours }: Screen, x: number, y: number): void {
  pen.fillStyle = colours.text;
  pen.globalAlpha = 0.4;
  pen.fillRect(Math.round(x), 0, 1, height);
  pen.fillRect(0, Math.round(y), width, 1);
  pen.globalAlpha = 1;
}
