import type { RemakeSummary } from '../../contract/tools/remake';
import { sayList } from '../../contract/wording';
import { nearestNote } from '../analysis/notes';
import { sayCloseness } from '../analysis/words';
import type { Model, Row } from './model';
import { type SynthName, synths } from './synths';

function sayNote({ isPitched, isHeld, rootHz }: Model): string {
  if (!isPitched) return 'an unpitched sound, which is on note 60';
  const { note, cents } = nearestNote(rootHz);
  const off =
    Math.abs(cents) >= 10
      ? ` (${Math.abs(cents)} cents ${cents > 0 ? 'sharp' : 'flat'}; the patch is in tune)`
      : '';
  return `a ${isHeld ? 'held' : 'struck'} ${note}${off}`;
}

function sayTable({ rows, vibrato }: Model): string {
  const count = (kind: Row['kind'], one: string, many: string) => {
    const { length } = rows.filter((row) => row.kind === kind);
    return length > 0 && `${length} ${length === 1 ? one : many}`;
  };
  const parts = [
    count('partial', 'partial', 'partials'),
    count('harmonics', 'run of high harmonics', 'runs of high harmonics'),
    count('noise', 'band of noise', 'bands of noise'),
    vibrato !== null && 'vibrato',
  ];
  return sayList(parts.filter((part) => part !== false));
}

/** What was heard, what was made of it, and how close that is. */
export function summarizeRemake(
  { distance, differences }: Pick<RemakeSummary, 'distance' | 'differences'>,
  notes: { name: string; model: Model }[],
  synth: SynthName | null,
): string {
  const [{ name, model }] = notes as [(typeof notes)[number]];
  const keys = [
    ...new Set(
      notes
        .toSorted((a, b) => a.model.rootHz - b.model.rootHz)
        .map((it) => nearestNote(it.model.rootHz).note),
    ),
  ];
  const heard =
    notes.length === 1
      ? `${name} is ${sayNote(model)}.`
      : `The ${notes.length} recordings ${model.isPitched ? `cover ${sayList(keys)}` : 'are unpitched, and on note 60'}.`;
  const made = synth
    ? `The patch is ${synths[synth].description}.`
    : `The patch has ${sayTable(model)}.`;
  const left = differences.length > 0 ? ` ${differences[0]!.message}` : '';
  return `${heard} ${made} It and the recording${notes.length > 1 ? 's' : ''} are ${sayCloseness(distance)} (distance ${distance}).${left}`;
}
