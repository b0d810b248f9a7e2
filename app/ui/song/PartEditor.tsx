import { createMemo, createSignal, Match, Show, Switch } from 'solid-js';
import { settingsOf } from '../../workspace/state';
import type { Action } from '../kit/actions';
import { Menu } from '../kit/Menu';
import { Tabs } from '../kit/Tabs';
import { useWorkspace } from '../shell/workspace';
import { useStudio } from '../studio';
import { createChosenPart, type ChosenPart, type PartKind } from './chosen-part';
import { useSong } from './editing';
import { findPatch, openPatch } from './instruments';
import { drumNames, isKit, keyOf, noteName, strengths } from './music';
import { PianoRoll } from './PianoRoll';
import { StepGrid } from './StepGrid';
import './part.css';

const kinds: Record<PartKind, string> = {
  steps: 'Steps',
  notes: 'Written notes',
  chords: 'Chords',
  roots: 'Chord roots',
  arpeggio: 'Arpeggio',
};
const brushes = [...strengths, { id: '-', title: 'Hold' }];
const kitRows = [36, 38, 39, 42, 46];
/** From C6 down to C2. */
const pitchRows = Array.from({ length: 49 }, (_, i) => 84 - i);

interface ChoiceProps<Value> {
  label: string;
  all: Value[];
  value: Value;
  say: (value: Value) => string;
  onChange: (value: Value) => void;
}

/** A menu that shows its choice. */
function Choice<Value>(props: ChoiceProps<Value>) {
  const items = () =>
    props.all.map((it) => ({
      title: props.say(it),
      checked: it === props.value,
      run: () => props.onChange(it),
    }));
  return (
    <Menu label={props.label} items={items()}>
      {props.say(props.value)}
    </Menu>
  );
}

function PartTools(props: { chosen: ChosenPart }) {
  const [studio, workspace, { filename, edit }] = [useStudio(), useWorkspace(), useSong()];
  // eslint-disable-next-line solid/reactivity -- An editor has one part for its life.
  const { name, track, part, kind, ...chosen } = props.chosen;
  const presets = createMemo(() => {
    const path = findPatch(studio, filename, track().patch ?? '');
    return settingsOf(workspace(), path ?? '').presets.map((preset) => preset.name);
  });
  return (
    <>
      <Show when={track().patch} fallback={<b class="song-name">{name}</b>}>
        {(patch) => (
          <button
            type="button"
            class="song-name"
            title={`Open ${patch()}`}
            onClick={() => void openPatch(studio, filename, patch())}
          >
            <b>{name}</b> <span class="muted">{patch()}</span>
          </button>
        )}
      </Show>
      <Show when={presets().length > 0}>
        <Choice
          label="Preset"
          all={['', ...presets()]}
          value={track().preset ?? ''}
          say={(it) => it || 'No preset'}
          onChange={(preset) => edit(`preset of ${name}`, ['set_part', { track: name, preset }])}
        />
      </Show>
      <Choice
        label="What it plays"
        all={Object.keys(kinds) as PartKind[]}
        value={kind()}
        say={(it) => kinds[it]}
        onChange={chosen.setKind}
      />
      <Choice
        label="Length of the pattern"
        all={[1, 2, 4, 8]}
        value={chosen.bars()}
        say={(bars) => `${bars} ${bars === 1 ? 'bar' : 'bars'}`}
        onChange={chosen.setBars}
      />
      <Show when={chosen.followsChords()}>
        <Choice
          label="Octave"
          all={[6, 5, 4, 3, 2, 1]}
          value={part().octave ?? (kind() === 'roots' ? 2 : 4)}
          say={(it) => `Octave ${it}`}
          onChange={(octave) => chosen.set('octave', { octave })}
        />
      </Show>
    </>
  );
}

/** The chosen track's part in the chosen section: a step grid, a piano roll, or a rhythm for its chords. */
export function PartEditor(props: { track: string }) {
  const { song, colourOf, audition } = useSong();
  // eslint-disable-next-line solid/reactivity -- Each track gets an editor of its own.
  const chosen = createChosenPart(props.track);
  const { name, track, part, kind, bars, barBeats, playingBeat } = chosen;
  const [brush, setBrush] = createSignal('x');
  /** Rows that stay on screen although they are empty. */
  const [kept, setKept] = createSignal<number[]>([]);
  const key = createMemo(() => song().key);
  const scale = createMemo(() => keyOf({ key: key() }));
  const strike = (note: number) => audition(name, note);

  const rowName = (note: number) =>
    (isKit(track()) && drumNames.get(note)) || noteName(note, scale());
  const rows = createMemo(() => {
    const written = Object.keys(part().steps ?? {}).map(Number);
    const usual = isKit(track()) ? kitRows : written.length > 0 ? [] : [chosen.firstRow()];
    return [...new Set([...usual, ...written, ...kept()])]
      .sort((a, b) => (isKit(track()) ? a - b : b - a))
      .map((id) => ({ id, title: rowName(id), pattern: part().steps?.[id] ?? '' }));
  });
  const keep = (note: number) => setKept([...new Set([...kept(), note])]);
  const moreRows = (): Action[] =>
    (isKit(track()) ? [...drumNames.keys()] : pitchRows)
      .filter((note) => !rows().some(({ id }) => id === note))
      .map((note) => ({ title: rowName(note), run: () => keep(note) }));
  function setRow(note: number, steps: string) {
    keep(note);
    // An empty row leaves the text, unless it may be what gives the pattern its length.
    chosen.setRow(rowName(note), note, /[Xxo]/.test(steps) || bars() > 1 ? steps : '');
  }

  return (
    <section class="song-part" aria-label={`Part of ${name}`} style={colourOf(name)}>
      <div class="song-tools">
        <PartTools chosen={chosen} />
        <Tabs
          label="What a click draws"
          items={kind() === 'notes' ? strengths : brushes}
          value={brush()}
          onChange={setBrush}
        />
        <Show when={song().sections.length > 1 || chosen.isOwn()}>
          <label>
            <input
              type="checkbox"
              checked={chosen.isOwn()}
              onChange={(event) => chosen.setOwn(event.currentTarget.checked)}
            />
            Only in {chosen.section().name}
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
            onChange={setRow}
            onStrike={strike}
          />
          <Menu quiet class="song-more" label="Add a row" items={moreRows()}>
            Add a row
          </Menu>
        </Match>
        <Match when={kind() === 'notes'}>
          <PianoRoll
            notes={chosen.notes()}
            beats={bars() * barBeats()}
            barBeats={barBeats()}
            brush={brush()}
            scale={isKit(track()) ? null : scale()}
            nameOf={rowName}
            beat={playingBeat()}
            onChange={(notes) => chosen.set('notes', { notes, bars: bars() })}
            onStrike={strike}
          />
        </Match>
        <Match when={chosen.followsChords()}>
          <StepGrid
            rows={[{ id: 0, title: 'Rhythm', pattern: chosen.rhythm() }]}
            bars={bars()}
            barBeats={barBeats()}
            brush={brush()}
            beat={playingBeat()}
            onChange={(_, rhythm) => chosen.set('rhythm', { rhythm })}
            onStrike={() => strike(chosen.notes()[0]?.note ?? 60)}
          />
          <p class="muted song-note">
            Its notes follow the key and the chords. To change single notes, choose Written notes.
          </p>
        </Match>
      </Switch>
    </section>
  );
}
