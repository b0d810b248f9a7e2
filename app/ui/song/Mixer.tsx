import { createEffect, createMemo, createSignal, For, onCleanup, Show } from 'solid-js';
import type { SongReport } from '../../../shared/contract/tools/songs';
import { busOf, entryOf, listBuses, type Song } from '../../../shared/engine/song/song';
import { FoldButton } from '../kit/FoldButton';
import { createFold } from '../shell/layout';
import { useStudio } from '../studio';
import { useSong } from './editing';
import { MasterStrip, Strip, type MixChange } from './Strips';
import './mixer.css';

/** The song with a fader somewhere else. A drag asks for this too often for a real edit, which checks all. */
function withFader(song: Song, { track: name, level, pan, sends }: MixChange): Song {
  const moved = <Mix extends object>(mix: Mix): Mix => ({
    ...mix,
    ...(level !== undefined && { level }),
    ...(pan !== undefined && { pan }),
  });
  const [track, bus] = [entryOf(song.tracks, name), busOf(song, name)];
  if (name === 'master') return { ...song, master: moved(song.master) };
  if (!track) return { ...song, buses: { ...song.buses, [name]: { ...bus, mix: moved(bus.mix) } } };
  const sent = Object.entries(sends ?? {}).map(([to, db]) => [to, db ?? -120] as const);
  const mix = { ...moved(track.mix), sends: { ...track.mix.sends, ...Object.fromEntries(sent) } };
  return { ...song, tracks: { ...song.tracks, [name]: { ...track, mix } } };
}

/** A row for each track and bus, and one for the master. Faders, mute and solo are heard at once. */
export function Mixer(props: { report: SongReport | undefined }) {
  const [studio, editing] = [useStudio(), useSong()];
  const { song, trackNames } = editing;
  const fold = createFold('songMixer', { whenNarrow: true });
  const buses = createMemo(() => listBuses(song()));
  const [moving, setMoving] = createSignal<MixChange | null>(null);

  const unsaved = createMemo(() => {
    const change = moving();
    return change ? withFader(song(), change) : editing.isSaving() ? song() : null;
  });
  const hear = (mix: Song | null) =>
    void studio.run('hear_song_mix', { mix }).catch(() => undefined);
  createEffect(() => hear(unsaved()));
  onCleanup(() => hear(null));

  const errorOf = (strip: string) => props.report?.tracks.find(({ name }) => name === strip)?.error;
  return (
    <section class="song-mixer" aria-label="Mixer" style={{ '--faders': 2 + buses().length }}>
      <div class="song-tools">
        <h2 class="heading">Mixer</h2>
        <FoldButton what="the mixer" fold={fold} />
      </div>
      <Show when={fold[0]()}>
        <For each={[...trackNames(), ...buses()]}>
          {(name) => <Strip name={name} buses={buses()} error={errorOf(name)} onMove={setMoving} />}
        </For>
        <MasterStrip onMove={setMoving} />
      </Show>
    </section>
  );
}
