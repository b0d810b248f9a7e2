import Plus from 'lucide-solid/icons/plus';
import { createMemo, For, Show, type Accessor, type JSX } from 'solid-js';
import type { RenderState } from '../../services/songs/songs';
import { partNotes } from '../../../shared/engine/song/score';
import { entryOf, partIn, playsIn } from '../../../shared/engine/song/song';
import { beatsPerBar, createClock, type SectionSpan } from '../../../shared/engine/song/timing';
import { Button, IconButton } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { useStudio } from '../studio';
import { freeLabel, noSpan, useSong } from './editing';
import { navigateGrid } from './grid-keys';
import { SectionHead, TrackHead } from './Heads';
import { addTrack } from './instruments';
import './arrangement.css';

/** A cell draws at most this many notes. */
const mostDrawn = 1024;

interface InSection {
  span: SectionSpan;
}

/** The master over one section. A click plays from that bar. */
function Waveform(props: InSection & { render: RenderState | null }) {
  const [{ run }, { song }] = [useStudio(), useSong()];
  const peaks = createMemo(() => props.render?.peaks);
  const durationMs = createMemo(() => props.render?.durationMs ?? 1);
  const outline = createMemo(() => {
    const [all = [], clock, { beat, beats }] = [peaks(), createClock(song()), props.span];
    const [from = 0, to = 0] = [beat, beat + beats].map(
      (it) => ((1000 * clock.secondsAt(it)) / durationMs()) * all.length,
    );
    const heights = Array.from(all.slice(Math.floor(from), Math.ceil(to)), (peak) =>
      Math.min(1, peak),
    );
    const edge = (sign: number) =>
      heights.map((height, i) => `${i / (heights.length - 1 || 1)},${sign * height}`);
    return [...edge(1), ...edge(-1).reverse()].join(' ');
  });
  const playFrom = ({
    detail,
    offsetX,
    currentTarget,
  }: MouseEvent & { currentTarget: HTMLElement }) => {
    const { beat, section } = props.span;
    const share =
      detail === 0 ? 0 : Math.max(0, Math.min(0.999, offsetX / currentTarget.offsetWidth));
    const startBar = Math.round(beat / beatsPerBar(song())) + Math.floor(share * section.bars);
    void attempt(run('move_song_transport', { startBar, playing: true }));
  };
  return (
    <div role="gridcell">
      <button
        type="button"
        class="song-wave"
        aria-label={`Play from ${props.span.section.name}`}
        title="Play from here"
        onClick={playFrom}
      >
        <svg viewBox="0 -1 1 2" preserveAspectRatio="none" aria-hidden="true">
          <polygon points={outline()} />
        </svg>
      </button>
    </div>
  );
}

/** Whether a track plays in a section, over a small picture of its notes there. */
function Layer(props: InSection & { track: string }) {
  const { song, trackNames, edit, chooseTrack, chooseSection } = useSong();
  const section = () => props.span.section;
  const isOn = () => playsIn(section(), props.track);
  const picture = createMemo(() => {
    const notes = partNotes(song(), section(), partIn(song(), section(), props.track)).slice(
      0,
      mostDrawn,
    );
    const pitches = [...new Set(notes.map(({ note }) => note))].sort((a, b) => b - a);
    const line = ({ beat, beats, note }: (typeof notes)[0]) =>
      `M${beat} ${(pitches.indexOf(note) + 1) / (pitches.length + 1)}h${beats * 0.8}`;
    return notes.map(line).join('');
  });
  function toggle() {
    const { name } = section();
    const layers = trackNames().filter((it) => playsIn(section(), it) !== (it === props.track));
    chooseTrack(props.track);
    chooseSection(name);
    edit(`${props.track} ${isOn() ? 'off' : 'on'} in ${name}`, [
      'set_section',
      { name, layers: layers.length < trackNames().length ? layers : null },
    ]);
  }
  return (
    <div role="gridcell">
      <button
        type="button"
        class="song-layer"
        classList={{ own: entryOf(section().parts, props.track) !== undefined }}
        aria-label={`${props.track} in ${section().name}`}
        aria-pressed={isOn()}
        onClick={toggle}
      >
        <svg viewBox={`0 0 ${props.span.beats} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path d={picture()} />
        </svg>
      </button>
    </div>
  );
}

function Playhead() {
  const { song, spans, transport, position } = useSong();
  const place = () => {
    const beat = (position()?.bar ?? transport().startBar) * beatsPerBar(song());
    const at = Math.max(
      0,
      spans().findLastIndex((it) => it.beat <= beat),
    );
    const span = spans()[at] ?? noSpan;
    const share = Math.min(1, (beat - span.beat) / span.beats);
    return { 'grid-column': `${at + 2} / span 1`, left: `${100 * share}%` };
  };
  return <div class="song-playhead" classList={{ resting: !position() }} style={place()} />;
}

/** A cell for each section. It stays when its section moves, and so does the focus. */
function EachSection(props: { children: (span: Accessor<SectionSpan>) => JSX.Element }) {
  const { spans } = useSong();
  return (
    <For each={spans().map(({ section }) => section.name)}>
      {(name) => (
        <Show when={spans().find(({ section }) => section.name === name)}>
          {(span) => props.children(span)}
        </Show>
      )}
    </For>
  );
}

/** Sections along the top and tracks down the side. A click toggles a layer. */
export function Arrangement(props: { render: RenderState | null }) {
  const editing = useSong();
  const { song, trackNames, colourOf } = editing;
  const names = createMemo(() => song().sections.map(({ name }) => name));
  const columns = () =>
    song()
      .sections.map(({ bars }) => `minmax(var(--section), ${bars}fr)`)
      .join(' ');
  function addSection() {
    const [name, { bars }] = [
      freeLabel(`part ${names().length + 1}`, names()),
      editing.span().section,
    ];
    editing.edit(`added ${name}`, ['add_section', { name, bars }]);
    editing.chooseSection(name);
  }

  return (
    <div class="song-scroll">
      <div
        ref={(grid) => navigateGrid(grid, song)}
        class="song-arrangement"
        role="grid"
        aria-label="Arrangement"
        style={{ 'grid-template-columns': `var(--head) ${columns()} auto` }}
      >
        <div role="row">
          <div role="columnheader" class="song-side">
            <span class="heading">Tracks</span>
          </div>
          <EachSection>{(span) => <SectionHead span={span()} />}</EachSection>
          <div role="columnheader">
            <IconButton quiet label="Add a section" icon={Plus} onClick={addSection} />
          </div>
        </div>
        <For each={trackNames()}>
          {(track) => (
            <div
              role="row"
              style={colourOf(track)}
              classList={{ chosen: editing.track() === track }}
            >
              <Show when={entryOf(song().tracks, track)}>
                {(data) => <TrackHead name={track} track={data()} />}
              </Show>
              <EachSection>{(span) => <Layer span={span()} track={track} />}</EachSection>
            </div>
          )}
        </For>
        <div role="row">
          <div role="rowheader" class="song-side">
            <Button quiet onClick={() => void addTrack(editing)}>
              <Plus /> Add a track
            </Button>
          </div>
          <EachSection>{(span) => <Waveform span={span()} render={props.render} />}</EachSection>
        </div>
        <Playhead />
      </div>
    </div>
  );
}
