import type { Issue, SoundReport } from '../../../shared/contract/tools/report';
import { sayHz } from '../../../shared/engine/analysis/words';
import { signed } from '../scope/axes';

/** The class that colours a score or an issue. */
export const severityClass = (issue: Pick<Issue, 'severity'> | undefined): string =>
  `tone-${issue?.severity ?? 'clean'}`;

/** A report's pitch in a few words: `A4, 440 Hz`, `No pitch`. */
export function formatPitch({ pitch: { kind, notes }, f0Hz }: SoundReport): string {
  if (kind === 'note') return `${notes.join()}, ${sayHz(f0Hz ?? 0)}`;
  if (kind === 'inharmonic' || kind === 'none') return kind === 'none' ? 'No pitch' : 'Inharmonic';
  return notes.join(kind === 'moving' ? ' to ' : ' ');
}

/** A level with its unit. Silence is −∞. */
export const formatLevel = (value: number, unit: string): string =>
  `${value < -150 ? '−∞' : signed(value.toFixed(1))} ${unit}`;
