// The heads of the arrangement's columns and rows, with their menus.
import Ellipsis from 'lucide-solid/icons/ellipsis';
import Repeat from 'lucide-solid/icons/repeat';
import { Show } from 'solid-js';
import { baseName } from '../../../shared/contract/filenames';
import type { Track } from '../../../shared/engine/song/song';
import { beatsPerBar, type SectionSpan } from '../../../shared/engine/song/timing';
import type { Action } from '../kit/actions';
import { askName } from '../kit/askName';
import { Menu } from '../kit/Menu';
import { useStudio } from '../studio';
import { freeLabel, useSong } from './editing';
import { changeInstrument, openPatch } from './instruments';
import { formatChords, parseChords } from './music';

export function SectionHead(props: { span: SectionSpan }) {
  const { run } = useStudio();
  const { song, span, transport, commit, chooseSection } = useSong();
  const name = () => props.span.section.name;
  const isLooped = () => transport().loop && transport().section === name();

  const actions = (): Action[] => {
    const { name, bars, layers, progression } = props.span.section;
    const names = song().sections.map((it) => it.name);
    const at = names.indexOf(name);
    const ask = (label: string, value: string, submit: (typed: string) => Promise<unknown>) => () =>
      askName({ title: `${label} of ${name}`, label, value, verb: 'Set', submit });
    const move = (to: number) => () => commit(`moved ${name}`, ['move_section', { name, to }]);
    const startBar = Math.round(props.span.beat / beatsPerBar(song()));
    const setChords = (chords: string[]) =>
      commit(`chords of ${name}`, ['set_progression', { chords, section: name }]);
    return [
      isLooped()
        ? { title: 'Loop the whole song', run: () => run('move_song_transport', { section: null }) }
        : {
            title: 'Loop this section',
            run: () =>
              run('move_song_transport', { section: name, loop: true, startBar, playing: true }),
          },
      {
        title: 'Rename…',
        run: ask('Name', name, async (rename) => {
          await commit(`renamed ${name}`, ['set_section', { name, rename }]);
          chooseSection(rename);
        }),
      },
      {
        title: 'Length…',
        run: ask('Bars', String(bars), (typed) =>
          commit(`length of ${name}`, ['set_section', { name, bars: Number(typed) }]),
        ),
      },
      progression
        ? { title: "Use the song's chords", run: () => setChords([]) }
        : {
            title: 'Its own chords…',
            run: ask('Chords', formatChords(song().progression), async (typed) => {
              await setChords(parseChords(typed));
              chooseSection(name);
            }),
          },
      {
        title: 'Add a section like it',
        run: () =>
          commit(`added a section like ${name}`, [
            'add_section',
            { name: freeLabel(name, names), bars, layers, to: at + 1 },
          ]),
      },
      { title: 'Move left', disabled: at === 0, run: move(at - 1) },
      { title: 'Move right', disabled: at === names.length - 1, run: move(at + 1) },
      {
        title: 'Remove',
        disabled: names.length === 1,
        run: () => commit(`removed ${name}`, ['remove_section', { name }]),
      },
    ];
  };

  return (
    <div
      role="columnheader"
      class="song-section"
      classList={{ chosen: span().section.name === name() }}
    >
      <button
        type="button"
        aria-current={span().section.name === name()}
        title={`${name()}, ${props.span.section.bars} bars`}
        onClick={() => chooseSection(name())}
      >
        <Show when={isLooped()}>
          <Repeat aria-label="Looped" />
        </Show>
        <span class="clipped">{name()}</span> <span class="muted">{props.span.section.bars}</span>
      </button>
      <Menu quiet icon={Ellipsis} label={`Actions for the section ${name()}`} items={actions()} />
    </div>
  );
}

export function TrackHead(props: { name: string; track: Track }) {
  const [studio, editing] = [useStudio(), useSong()];
  const { commit, chooseTrack } = editing;
  const open = () => props.track.patch && openPatch(studio, editing.filename, props.track.patch);
  const rename = async (to: string) => {
    await commit(`renamed ${props.name}`, ['rename_track', { track: props.name, to }]);
    chooseTrack(to);
  };
  const actions = (): Action[] => [
    { title: 'Open its patch', disabled: !props.track.patch, run: open },
    { title: 'Another instrument…', run: () => changeInstrument(editing, props.name) },
    {
      title: 'Rename…',
      run: () => askName({ title: `Rename ${props.name}`, value: props.name, submit: rename }),
    },
    {
      title: 'Remove',
      run: () => commit(`removed ${props.name}`, ['remove_track', { track: props.name }]),
    },
  ];
  return (
    <div role="rowheader" class="song-side song-track">
      <button
        type="button"
        aria-current={editing.track() === props.name}
        onClick={() => chooseTrack(props.name)}
        onDblClick={() => void open()}
      >
        <span class="clipped">{props.name}</span>{' '}
        <span class="clipped muted">{baseName(props.track.patch ?? props.track.sound ?? '')}</span>
      </button>
      <Menu quiet icon={Ellipsis} label={`Actions for the track ${props.name}`} items={actions()} />
    </div>
  );
}
