import { createMemo, createSignal, Match, Show, Switch } from 'solid-js';
import { parseKey } from '../../../shared/engine/song/harmony';
import { loopBars, partNotes } from '../../../shared/engine/song/score';
import { entryOf, partIn, playsIn, type Part, type Track } from '../../../shared/engine/song/song';
import { beatsPerBar } from '../../../shared/engine/song/timing';
import { settingsOf } from '../../workspace/state';
import type { Action } from '../kit/actions';
import { Menu } from '../kit/Menu';
import { Tabs } from '../kit/Tabs';
import { useWorkspace } from '../shell/workspace';
import { useStudio } from '../studio';
import { useSong, type Edit, type EditArgs } from './editing';
import { findPatch, openPatch } from './instruments';
import { drumNames, isKit, noteName, strengths } from './music';
import { countBars, defaultRhythm, fitPattern, notesAsSteps } from './patterns';
import { PianoRoll } from './PianoRoll';
import { StepGrid } from './StepGrid';
import './part.css';

const kinds = {
  steps: 'Steps',
  notes: 'Written notes',
  chords: 'The chords',
  roots: 'Their roots',
  arpeggio: 'An arpeggio',
};
type Kind = keyof typeof kinds;

/** A part that mixes kinds is shown as the notes that it plays. */
function kindOf({ steps, notes, play }: Part): Kind {
  if ([steps, notes?.length, play].filter(Boolean).length > 1) return 'notes';
  return play ?? (notes && !steps ? 'notes' : 'steps');
}

const brushes = [...strengths, { id: '-', title: 'Hold' }];
const kitRows = [36, 38, 39, 42, 46];
const sayBars = (bars: number) => `${bars} ${bars === 1 ? 'bar' : 'bars'}`;

/** The chosen track's part in the chosen section: a step grid, a piano roll, or a rhythm for its chords. */
export function PartEditor(props: { track: string }) {
  const [studio, editing, workspace] = [useStudio(), useSong(), useWorkspace()];
  const { song, span, edit, playing } = editing;
  const track = createMemo<Track>(
    (old) => entryOf(song().tracks, props.track) ?? old,
    song().tracks[props.track]!,
  );
  const section = () => span().section;
  const isOwn = () => entryOf(section().parts, props.track) !== undefined;
  const part = createMemo(() => partIn(song(), section(), props.track));
  const kind = createMemo(() => kindOf(part()));
  const target = () => ({ track: props.track, section: isOwn() ? section().name : undefined });
  const played = createMemo(() => partNotes(song(), section(), part()));
  const barBeats = () => beatsPerBar(song());
  const [brush, setBrush] = createSignal('x');
  const [added, setAdded] = createSignal<number[]>([]);

  /** The beat of this part that is being played. */
  const playingBeat = () => {
    const now = playing();
    const isThis =
      now &&
      playsIn(now.section, props.track) &&
      partIn(song(), now.section, props.track) === part();
    return isThis ? now.beat : null;
  };

  const setPart = (args: Omit<EditArgs<'set_part'>, 'track'>): Edit => [
    'set_part',
    { ...target(), ...args },
  ];
  const setRow = (note: number | string, steps: string): Edit => [
    'set_drum_pattern',
    { ...target(), note: Number(note), steps },
  ];
  const change = (what: string, ...edits: Edit[]) => edit(`${what} of ${props.track}`, ...edits);
  const isWritten = () => kind() === 'notes' && !part().steps && !part().play;
  const rhythm = () => part().rhythm ?? defaultRhythm(part(), barBeats());
  const patterns = () => (kind() === 'steps' ? Object.values(part().steps ?? {}) : [rhythm()]);
  const bars = createMemo(() => {
    if (kind() !== 'notes') return countBars(patterns(), barBeats());
    return isWritten() ? loopBars(song(), part()) : section().bars;
  });

  function setBars(length: number) {
    const fit = (pattern: string) => fitPattern(pattern, length * barBeats() * 4);
    if (kind() === 'steps')
      return change(
        'length',
        ...Object.entries(part().steps ?? {}).map(([note, steps]) => setRow(note, fit(steps))),
      );
    if (kind() !== 'notes') return change('length', setPart({ rhythm: fit(rhythm()) }));
    // A longer loop starts as repeats of the shorter one.
    change(
      'length',
      setPart({ bars: length, notes: partNotes(song(), { ...section(), bars: length }, part()) }),
    );
  }

  function setKind(next: Kind) {
    if (next === kind()) return;
    if (next !== 'steps' && next !== 'notes') return change('part', setPart({ play: next }));
    const length =
      kind() === 'steps' || kind() === 'notes'
        ? bars()
        : Math.min(
            section().bars,
            Math.max(bars(), (section().progression ?? song().progression).length),
          );
    const notes = played().filter(({ beat }) => beat < length * barBeats());
    if (next === 'notes') return change('part', setPart({ notes, bars: length }));
    const rows = notesAsSteps(notes, length * barBeats()).map(([note, steps]) =>
      setRow(note, steps),
    );
    change('part', setPart({ notes: [] }), ...rows);
  }

  const rowName = (note: number) =>
    (isKit(track()) ? drumNames.get(note) : undefined) ?? noteName(note);
  const rows = createMemo(() => {
    const written = Object.keys(part().steps ?? {}).map(Number);
    const usual = isKit(track()) ? kitRows : written.length === 0 ? [track().sound ? 36 : 60] : [];
    const notes = [...new Set([...usual, ...written, ...added()])].sort((a, b) =>
      isKit(track()) ? a - b : b - a,
    );
    return notes.map((id) => ({ id, title: rowName(id), pattern: part().steps?.[id] ?? '' }));
  });
  const moreRows = (): Action[] =>
    (isKit(track()) ? [...drumNames.keys()] : Array.from({ length: 49 }, (_, i) => 84 - i))
      .filter((note) => !rows().some(({ id }) => id === note))
      .map((note) => ({ title: rowName(note), run: () => setAdded([...added(), note]) }));

  const choices = <T,>(
    all: T[],
    now: T,
    title: (it: T) => string,
    run: (it: T) => void,
  ): Action[] => all.map((it) => ({ title: title(it), checked: it === now, run: () => run(it) }));
  const presets = () => {
    const path = track().patch && findPatch(studio, editing.filename, track().patch!);
    return path ? settingsOf(workspace(), path).presets.map(({ name }) => name) : [];
  };
  const octave = () => part().octave ?? (kind() === 'roots' ? 2 : 4);

  function setOwn(own: boolean) {
    const inSection = { track: props.track, section: section().name };
    // Any edit of a section's part starts it as a copy of the track's.
    const copy: Edit = [
      'set_drum_pattern',
      { ...inSection, note: 0, steps: part().steps?.[0] ?? '' },
    ];
    change(`part in ${section().name}`, own ? copy : ['set_part', { ...inSection, clear: true }]);
  }

  return (
    <section
      class="song-part"
      aria-label={`Part of ${props.track}`}
      style={editing.colourOf(props.track)}
    >
      <div class="song-tools">
        <Show when={track().patch} fallback={<b class="song-name">{props.track}</b>}>
          {(patch) => (
            <button
              type="button"
              class="song-name"
              title={`Open ${patch()}`}
              onClick={() => void openPatch(studio, editing.filename, patch())}
            >
              <b>{props.track}</b> <span class="muted">{patch()}</span>
            </button>
          )}
        </Show>
        <Show when={presets().length > 0}>
          <Menu
            label="Preset"
            items={choices(
              ['', ...presets()],
              track().preset ?? '',
              (it) => it || 'No preset',
              (preset) => change('preset', ['set_part', { track: props.track, preset }]),
            )}
          >
            {track().preset ?? 'No preset'}
          </Menu>
        </Show>
        <Menu
          label="What it plays"
          items={choices(Object.keys(kinds) as Kind[], kind(), (it) => kinds[it], setKind)}
        >
          {kinds[kind()]}
        </Menu>
        <Menu label="Length of the pattern" items={choices([1, 2, 4, 8], bars(), sayBars, setBars)}>
          {sayBars(bars())}
        </Menu>
        <Show when={kind() !== 'steps' && kind() !== 'notes'}>
          <Menu
            label="Octave"
            items={choices(
              [6, 5, 4, 3, 2, 1],
              octave(),
              (it) => `Octave ${it}`,
              (it) => change('octave', setPart({ octave: it })),
            )}
          >
            Octave {octave()}
          </Menu>
        </Show>
        <Tabs
          label="What a click draws"
          items={kind() === 'notes' ? strengths : brushes}
          value={brush()}
          onChange={setBrush}
        />
        <Show when={song().sections.length > 1 || isOwn()}>
          <label>
            <input
              type="checkbox"
              checked={isOwn()}
              onChange={(event) => setOwn(event.currentTarget.checked)}
            />
            Only in {section().name}
          </label>
        </Show>
      </div>
      <Switch>
        <Match when={kind() === 'steps'}>
          <StepGrid
            rows={rows()}
            bars={bars()}
            barBeats={barBeats()}
            brush={brush()}
            beat={playingBeat()}
            onChange={(note, steps) =>
              change(
                rowName(note).toLowerCase(),
                setRow(note, /[Xxo]/.test(steps) || bars() > 1 ? steps : ''),
              )
            }
            onStrike={(note) => editing.audition(props.track, note)}
          />
          <Menu quiet class="song-more" label="Add a row" items={moreRows()}>
            Add a row
          </Menu>
        </Match>
        <Match when={kind() === 'notes'}>
          <PianoRoll
            notes={isWritten() ? (part().notes ?? []) : played()}
            beats={bars() * barBeats()}
            barBeats={barBeats()}
            brush={brush()}
            scale={isKit(track()) ? null : parseKey(song().key)}
            nameOf={rowName}
            beat={playingBeat()}
            onChange={(notes) => change('notes', setPart({ notes, bars: bars() }))}
            onStrike={(note) => editing.audition(props.track, note)}
          />
        </Match>
        <Match when={kind()}>
          <StepGrid
            rows={[{ id: 0, title: 'Rhythm', pattern: rhythm() }]}
            bars={bars()}
            barBeats={barBeats()}
            brush={brush()}
            beat={playingBeat()}
            onChange={(_, steps) => change('rhythm', setPart({ rhythm: steps }))}
            onStrike={() => played()[0] && editing.audition(props.track, played()[0]!.note)}
          />
          <p class="muted song-note">
            Its notes follow the key and the chords. To change single notes, choose Written notes.
          </p>
        </Match>
      </Switch>
    </section>
  );
}
