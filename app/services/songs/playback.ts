// Plays the song last used: its latest render, with the faders of its latest text.
import { fromDb } from '../../../shared/engine/analysis/audio';
import { sendGains, stripGains } from '../../../shared/engine/song/mix';
import { readAudio, readStrip } from '../../../shared/engine/song/render/audio';
import type { SongRender } from '../../../shared/engine/song/render/renderer';
import { listBuses, type Song } from '../../../shared/engine/song/song';
import type { SongTransport } from '../../live/live';
import { SongPlayer } from '../../live/song/player';
import type { Faders, Stereo } from '../../live/song/protocol';
import type { PlayableSong } from '../../live/song/schedule';
import type { Context } from '../context';
import { requireSong } from './files';
import type { Songs } from './songs';

/** Where a loudness is set, the master's own level is levelled away. */
function readFaders(song: Song): Faders {
  const feedOf = (bus: string) => Math.hypot(...[...sendGains(song, bus).values()].flat());
  return {
    strips: stripGains(song),
    master: song.master.loudness === undefined ? fromDb(song.master.level) : 1,
    feeds: new Map(listBuses(song).map((bus) => [bus, feedOf(bus)])),
  };
}

function asPlayable({ song, frames, master, masterGain, strips }: SongRender): PlayableSong {
  const faders = readFaders(song);
  return {
    ...{ song, frames, faders, levelling: masterGain / faders.master },
    readMaster: (from, into) => readAudio(master, from, into),
    strips: strips
      .filter(({ fault }) => !fault)
      .map((strip) => ({
        name: strip.name,
        read: (from: number, into: Stereo) => readStrip(strip, from, into),
      })),
  };
}

class SongPlayback {
  readonly #player: SongPlayer;
  /** A mix that is being moved or stored, which is heard in place of the song's. */
  #unsaved: Song | null = null;
  #heard: Song | null = null;
  #release: (() => void) | undefined;

  constructor(private readonly app: Context) {
    const { songs, live } = app;
    const player = (this.#player = new SongPlayer(live));
    let filename = songs.state.get()?.filename;
    songs.state.subscribe((state) => {
      if (state?.filename !== filename) {
        filename = state?.filename;
        player.setLooping({ section: null });
        player.seek(0);
      }
      if (!state) player.stop();
      this.#followMix();
    });
    const followRender = (render: SongRender | null) =>
      player.setSource(render && asPlayable(render));
    songs.render.subscribe(followRender);
    followRender(songs.render.get());
    live.songTransport.subscribe(({ playing }) => {
      if (playing) this.#release ??= songs.hold();
      else {
        this.#release?.();
        this.#release = undefined;
      }
    });
    this.#followMix();
  }

  /** Changes what is given. Playing throws `audio_locked` until the person has clicked in the tab. */
  async move({ playing, startBar, ...looping }: Partial<SongTransport>): Promise<void> {
    if (Object.keys(looping).length > 0) this.#player.setLooping(looping);
    if (startBar !== undefined) this.#player.seek(startBar);
    if (playing === false) this.#player.stop();
    if (!playing) return;
    requireSong(this.app.store.workspace);
    await this.#player.play();
  }

  hearMix(unsaved: Song | null): void {
    this.#unsaved = unsaved;
    this.#followMix();
  }

  #followMix(): void {
    const song = this.#unsaved ?? this.app.songs.state.get()?.song;
    if (song && song !== this.#heard) this.#player.setFaders(readFaders((this.#heard = song)));
  }
}

const playbacks = new WeakMap<Songs, SongPlayback>();

/** The playback of this workspace's songs, which starts to follow them when it is first asked for. */
export function openPlayback(app: Context): SongPlayback {
  const playback = playbacks.get(app.songs) ?? new SongPlayback(app);
  playbacks.set(app.songs, playback);
  return playback;
}
