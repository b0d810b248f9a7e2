// What the parts of the Song view share: the song as it is shown, the choice in it, and edits.
import { createContext, createMemo, createSignal, useContext, type Accessor } from 'solid-js';
import type { z } from 'zod';
import type { songEdits, SongEditName } from '../../../shared/contract/tools/song-edits';
import { applySongEdit } from '../../../shared/engine/song/edits';
import { entryOf, type Song } from '../../../shared/engine/song/song';
import { beatsPerBar, sectionSpans, type SectionSpan } from '../../../shared/engine/song/timing';
import { attempt } from '../kit/toasts';
import { useStudio, watch } from '../studio';

export type EditArgs<Name extends SongEditName> = z.input<(typeof songEdits)[Name]>;
export type Edit = { [Name in SongEditName]: [name: Name, args: EditArgs<Name>] }[SongEditName];

/** The tracks' colours in turn, each far from its neighbours. */
const hues = [75, 205, 350, 135, 275, 30, 170, 315, 105, 245];

/** A song always has a section, which its type does not say. */
export const noSpan: SectionSpan = { section: { name: '', bars: 1 }, beat: 0, beats: 1 };

/** An edit that the stored song has already, or that is going to be refused, changes nothing here. */
function tryEdit(song: Song, [name, args]: Edit): Song {
  try {
    return applySongEdit(song, name, args);
  } catch {
    return song;
  }
}

/** Edits show at once, before they are stored. So each must give the same song when made twice. */
export function createSongEditing(filename: string, stored: Accessor<Song>) {
  const { run, live } = useStudio();
  const [pending, setPending] = createSignal<Edit[][]>([]);
  const song = createMemo(() => pending().flat().reduce(tryEdit, stored()));

  /** Makes some edits as one undo step. It rejects if they are refused. */
  async function commit(label: string, ...edits: Edit[]): Promise<void> {
    setPending((all) => [...all, edits]);
    await run('edit_song', { filename, label, edits }).finally(() =>
      setPending((all) => all.filter((other) => other !== edits)),
    );
  }

  const [chosenTrack, chooseTrack] = createSignal('');
  const [chosenSection, chooseSection] = createSignal('');
  const trackNames = createMemo(() => Object.keys(song().tracks), [], {
    equals: (a, b) => a.join('\n') === b.join('\n'),
  });
  const track = createMemo(() =>
    entryOf(song().tracks, chosenTrack()) ? chosenTrack() : trackNames()[0],
  );
  const spans = createMemo(() => sectionSpans(song()));
  const span = createMemo(
    () => spans().find(({ section }) => section.name === chosenSection()) ?? spans()[0] ?? noSpan,
  );

  const [transport, position] = [watch(live.songTransport), watch(live.songPosition)];
  /** The section that is being played, and the beat within it. */
  const playing = createMemo(() => {
    const beat = transport().playing && (position()?.bar ?? NaN) * beatsPerBar(song());
    const now =
      beat !== false && spans().find((it) => beat >= it.beat && beat < it.beat + it.beats);
    return now ? { section: now.section, beat: beat - now.beat } : null;
  });

  return {
    ...{ filename, song, commit, trackNames, track, chooseTrack, spans, span, chooseSection },
    ...{ transport, position, playing },
    isSaving: () => pending().length > 0,
    /** The same as `commit`, where a refusal is shown as a toast. */
    edit: (label: string, ...edits: Edit[]) => void attempt(commit(label, ...edits)),
    /** The style that gives an element its track's colour. */
    colourOf: (name: string) => ({ '--hue': hues[trackNames().indexOf(name) % hues.length] }),
    /** Lets a note of a track be heard, unless the song is playing anyway. */
    audition: (name: string, note: number): void => {
      const played = entryOf(song().tracks, name);
      if (!played || transport().playing) return;
      // What is wrong with a track is said beside its fader.
      run('audition_note', { filename, track: played, note }).catch(() => undefined);
    },
  };
}

export const SongEditingContext = createContext<ReturnType<typeof createSongEditing>>();

/** The song in whose view the calling component is rendered. */
export function useSong() {
  const editing = useContext(SongEditingContext);
  if (!editing) throw new Error('A part of the Song view was rendered outside it.');
  return editing;
}

/** `verse`, or if that is taken, `verse 2`. */
export function freeLabel(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let n = 2; taken.includes(name); n++) name = `${wanted.replace(/ \d+$/, '')} ${n}`;
  return name;
}
