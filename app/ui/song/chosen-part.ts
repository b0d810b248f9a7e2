// The part that is being edited: a track's own, or the one that the chosen section gives it.
import { createMemo } from 'solid-js';
import { loopBars, partNotes } from '../../../shared/engine/song/score';
import {
  defaultMix,
  entryOf,
  partIn,
  playsIn,
  type Part,
  type Track,
} from '../../../shared/engine/song/song';
import { stepsPerBeat } from '../../../shared/engine/song/steps';
import { beatsPerBar } from '../../../shared/engine/song/timing';
import { useSong, type Edit, type EditArgs } from './editing';
import { isKit } from './music';
import { countBars, defaultRhythm, fitPattern, notesAsSteps } from './patterns';

export type PartKind = 'steps' | 'notes' | NonNullable<Part['play']>;

/** A part that mixes kinds is shown as the notes that it plays. */
function kindOf({ steps, notes, play }: Part): PartKind {
  if ([steps, notes?.length, play].filter(Boolean).length > 1) return 'notes';
  return play ?? (notes && !steps ? 'notes' : 'steps');
}

export type ChosenPart = ReturnType<typeof createChosenPart>;

export function createChosenPart(name: string) {
  const { song, span, edit, playing } = useSong();
  const track = createMemo<Track>((old) => entryOf(song().tracks, name) ?? old, {
    effects: [],
    mix: defaultMix,
  });
  const section = () => span().section;
  const isOwn = () => entryOf(section().parts, name) !== undefined;
  const part = createMemo(() => partIn(song(), section(), name));
  const kind = createMemo(() => kindOf(part()));
  const followsChords = () => kind() !== 'steps' && kind() !== 'notes';
  const isWritten = () => !part().steps && !part().play;
  const barBeats = createMemo(() => beatsPerBar(song()));
  const rhythm = () => part().rhythm ?? defaultRhythm(part(), barBeats());
  const bars = createMemo(() => {
    if (kind() === 'notes') return isWritten() ? loopBars(song(), part()) : section().bars;
    return countBars(followsChords() ? [rhythm()] : Object.values(part().steps ?? {}), barBeats());
  });
  const playFor = (length: number) => partNotes(song(), { ...section(), bars: length }, part());
  const notes = createMemo(() => (isWritten() ? (part().notes ?? []) : playFor(bars())));
  /** The row that a track with no steps starts with. */
  const firstRow = () => (track().sound || isKit(track()) ? 36 : 60);

  const target = () => ({ track: name, section: isOwn() ? section().name : undefined });
  const change = (what: string, ...edits: Edit[]) => edit(`${what} of ${name}`, ...edits);
  const partEdit = (args: Omit<EditArgs<'set_part'>, 'track'>): Edit => [
    'set_part',
    { ...target(), ...args },
  ];
  const rowEdits = (rows: [note: number | string, steps: string][]) =>
    rows.map(([note, steps]): Edit => [
      'set_drum_pattern',
      { ...target(), note: Number(note), steps },
    ]);

  /** A longer pattern starts as repeats of the shorter one. */
  function setBars(length: number): void {
    const fit = (pattern: string) => fitPattern(pattern, length * barBeats() * stepsPerBeat);
    const rows = Object.entries(part().steps ?? { [firstRow()]: '.' });
    if (followsChords()) change('length', partEdit({ rhythm: fit(rhythm()) }));
    else if (kind() === 'notes')
      change('length', partEdit({ bars: length, notes: playFor(length) }));
    else change('length', ...rowEdits(rows.map(([note, steps]) => [note, fit(steps)])));
  }

  /** Steps and written notes start as what the part played before. */
  function setKind(next: PartKind): void {
    if (next === kind()) return;
    const chordBars = followsChords() ? (section().progression ?? song().progression).length : 0;
    const length = Math.max(bars(), chordBars);
    const rows = notesAsSteps(playFor(length), length * barBeats());
    if (next === 'notes') change('part', partEdit({ notes: playFor(length), bars: length }));
    else if (next !== 'steps') change('part', partEdit({ play: next }));
    else
      change(
        'part',
        partEdit({ notes: [] }),
        ...rowEdits(rows.length > 0 ? rows : [[firstRow(), '.']]),
      );
  }

  function setOwn(own: boolean): void {
    const inSection = { track: name, section: section().name };
    // Any edit of a section's part starts it as a copy of the track's, so this one changes nothing else.
    const copy: Edit = [
      'set_drum_pattern',
      { ...inSection, note: 0, steps: part().steps?.[0] ?? '' },
    ];
    change(`part in ${section().name}`, own ? copy : ['set_part', { ...inSection, clear: true }]);
  }

  return {
    ...{ name, track, section, isOwn, part, kind, followsChords, barBeats, rhythm, bars, notes },
    ...{ firstRow, setBars, setKind, setOwn },
    set: (what: string, args: Parameters<typeof partEdit>[0]) => change(what, partEdit(args)),
    setRow: (what: string, note: number, steps: string) =>
      change(what, ...rowEdits([[note, steps]])),
    /** The beat that is being played, from the start of its section; null where this part is not. */
    playingBeat: (): number | null => {
      const now = playing();
      const isThis =
        now && playsIn(now.section, name) && partIn(song(), now.section, name) === part();
      return isThis ? now.beat : null;
    },
  };
}
