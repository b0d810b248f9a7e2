import ListMusic from 'lucide-solid/icons/list-music';
import Play from 'lucide-solid/icons/play';
import Repeat from 'lucide-solid/icons/repeat';
import Square from 'lucide-solid/icons/square';
import { createEffect, createMemo, For, on, Show, type Accessor } from 'solid-js';
import { beatsPerBar } from '../../../shared/engine/song/timing';
import { perform, type Action } from '../kit/actions';
import { IconButton } from '../kit/Button';
import { Menu } from '../kit/Menu';
import { attempt } from '../kit/toasts';
import { useStudio } from '../studio';
import { useSong } from './editing';
import { formatChords, keyOf, parseChords, progressionsFor, tonics } from './music';

/** Plays the song, or stops it. */
export function usePlayAction(): Accessor<Action> {
  const [{ run }, { transport }] = [useStudio(), useSong()];
  return () => ({
    title: transport().playing ? 'Stop' : 'Play',
    run: () => run('move_song_transport', { playing: !transport().playing }),
  });
}

interface FieldProps {
  label: string;
  value: string | number;
  /** For a number. */
  range?: { min: number; max: number; unit: string };
  placeholder?: string;
  /** If it rejects, the reason is shown. */
  onChange: (typed: string) => Promise<void>;
}

/** A labelled field. What is typed stays through others' edits, until it is entered or given up. */
function Field(props: FieldProps) {
  let input!: HTMLInputElement;
  const value = createMemo(() => String(props.value));
  const reset = () => (input.value = value());
  createEffect(on(value, reset));
  return (
    <label class="song-field" classList={{ wide: !props.range }}>
      <span class="muted">{props.label}</span>
      <input
        ref={input}
        type={props.range ? 'number' : 'text'}
        min={props.range?.min}
        max={props.range?.max}
        step="any"
        placeholder={props.placeholder}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onChange={() =>
          props.range && !input.value ? reset() : void attempt(props.onChange(input.value))
        }
        onBlur={reset}
        onKeyDown={({ key }) => key === 'Escape' && reset()}
      />
      <Show when={props.range}>{(range) => <span class="muted">{range().unit}</span>}</Show>
    </label>
  );
}

const modes = ['major', 'minor', 'dorian', 'mixolydian', 'phrygian', 'lydian', 'harmonic minor'];

function KeyField() {
  const { song, edit } = useSong();
  const key = createMemo(() => song().key);
  const keys = modes.map((mode) => ({ mode, names: tonics.map((tonic) => `${tonic} ${mode}`) }));
  return (
    <label class="song-field">
      <span class="muted">Key</span>
      <select
        onChange={({ target: { value } }) => edit(`key ${value}`, ['set_key', { key: value }])}
      >
        <Show when={!keys.some(({ names }) => names.includes(key()))}>
          <option selected>{key()}</option>
        </Show>
        <For each={keys}>
          {({ mode, names }) => (
            <optgroup label={mode}>
              <For each={names}>{(name) => <option selected={name === key()}>{name}</option>}</For>
            </optgroup>
          )}
        </For>
      </select>
    </label>
  );
}

/** The song's chords, or those of the chosen section if it has its own. */
function ChordsField() {
  const { song, span, commit } = useSong();
  const section = () => (span().section.progression ? span().section.name : undefined);
  const set = (chords: string[]) =>
    commit(`chords ${formatChords(chords)}`.slice(0, 80), [
      'set_progression',
      { chords, section: section() },
    ]);
  const offered = () =>
    progressionsFor(keyOf(song())).map((chords) => ({
      title: formatChords(chords),
      run: () => set(chords),
    }));
  return (
    <div class="song-field wide">
      <Field
        label={section() ? `Chords of ${span().section.name}` : 'Chords'}
        value={formatChords(span().section.progression ?? song().progression)}
        placeholder="Am F C G, or i VI III VII"
        onChange={(typed) => set(parseChords(typed))}
      />
      <Menu quiet icon={ListMusic} label="Common progressions" items={offered()} />
    </div>
  );
}

/** Play and loop, the place in the song, and its tempo, key, swing and chords. */
export function SongBar() {
  const { run } = useStudio();
  const { song, transport, position, commit } = useSong();
  const play = usePlayAction();
  const place = () => {
    const bar = position()?.bar ?? transport().startBar;
    return `${Math.floor(bar) + 1}.${Math.floor((bar % 1) * beatsPerBar(song())) + 1}`;
  };
  return (
    <div class="song-bar" role="group" aria-label="Song">
      <IconButton
        primary
        label={`${play().title} the song`}
        title={`${play().title} the song (Space)`}
        icon={transport().playing ? Square : Play}
        onClick={() => perform(play())}
      />
      <IconButton
        label="Loop"
        icon={Repeat}
        aria-pressed={transport().loop}
        onClick={() =>
          void attempt(run('move_song_transport', { loop: !transport().loop, section: null }))
        }
      />
      <span class="song-place mono" title="Bar and beat">
        {place()}
      </span>
      <Field
        label="Tempo"
        value={song().tempo}
        range={{ min: 20, max: 400, unit: 'bpm' }}
        onChange={(bpm) =>
          commit(`tempo ${bpm}`, ['set_tempo', { bpm: Math.max(20, Math.min(400, Number(bpm))) }])
        }
      />
      <Field
        label="Swing"
        value={Math.round(song().swing * 1000) / 10}
        range={{ min: 0, max: 90, unit: '%' }}
        onChange={(percent) =>
          commit(`swing ${percent}%`, [
            'set_swing',
            { amount: Math.max(0, Math.min(90, Number(percent))) / 100 },
          ])
        }
      />
      <KeyField />
      <ChordsField />
    </div>
  );
}
