// What a render worker does for a song. Long audio is sent to it in pieces first, under an id.
import { transfer } from 'comlink';
import type { Params } from '../../../contract/tools/fields';
import { fromDb, peakOf } from '../../analysis/audio';
import { loudnessLufs, truePeakDb } from '../../analysis/loudness';
import { drawSound } from '../../analysis/picture/picture';
import { encodeWav, wavHeader, type WavFormat } from '../../audio-files/wav';
import { withLevels } from '../level-search';
import type { Song } from '../song';
import { createStereo, freeAudio, listBuffers, readAudio, songSampleRate } from './audio';
import { viewAsChunks, type Chunk, type SongAudio, type Stereo } from './audio';
import { playChain, type Chain, type ChainFault } from './chain';
import { judgeBalance } from './balance';
import { listSections, loudnessIn, mixStrips, powerOf, type MeasuredStrip } from './levels';
import { ceilingDb, levelAndLimit } from './limiter';
import { measureProfile, type Profile } from './profile';
import { judgeSong, type Evidence, type MeasuredMaster } from './verdict';

/** A chain's output, as it is kept. */
export interface Played {
  audio: SongAudio;
  profile: Profile;
  fault?: ChainFault | undefined;
}

const overviewColumns = 1024;
const sampleRate = songSampleRate;
const received = new Map<number, SongAudio>();

function take(id: number): SongAudio {
  const audio = received.get(id)!;
  received.delete(id);
  return audio;
}

/** Audio as two whole channels. Its chunks are freed. */
function join(audio: SongAudio): Stereo {
  const channels = createStereo(audio.frames);
  readAudio(audio, 0, channels);
  freeAudio(audio);
  return channels;
}

function scale(channels: Stereo, gain: number): void {
  if (gain === 1) return;
  for (const samples of channels) for (let i = 0; i < samples.length; i++) samples[i]! *= gain;
}

/** The sum through the master's effects, its level, and its limiter. */
function master(sum: SongAudio, chain: Chain | null, { level, loudness }: Song['master']) {
  const isPlain = !chain && loudness === undefined;
  const effected = chain && playChain(chain, sum);
  const plain = join(sum);
  const beforeEffects = chain && loudnessLufs({ sampleRate, channels: plain });
  const channels = effected && !effected.fault ? join(effected.audio) : plain;
  if (channels !== plain) freeAudio(viewAsChunks(plain));
  scale(channels, fromDb(level));
  const { inputLufs = 0, limitingDb = 0 } =
    loudness === undefined ? {} : levelAndLimit(channels, loudness);
  let peakDb = truePeakDb({ sampleRate, channels });
  // A moving gain shifts the crests between samples a little.
  if (loudness !== undefined && peakDb > ceilingDb + 0.1) {
    scale(channels, fromDb(ceilingDb - peakDb));
    peakDb = ceilingDb;
  }
  const audio = viewAsChunks(channels);
  const profile = measureProfile(audio);
  const lufs = loudnessIn(powerOf(profile), { from: 0, to: profile.steps });
  const gain = fromDb(isPlain ? level : lufs - (beforeEffects ?? inputLufs - level));
  const measured = { profile, truePeakDb: peakDb, gain, limitingDb, fault: effected?.fault };
  return { audio, channels, measured };
}

export const songJobs = {
  /** Adds chunks to the audio of this id. Null for them forgets it. */
  receiveAudio(id: number, frames: number, chunks: Chunk[] | null): void {
    if (chunks)
      received.set(id, { frames, chunks: [...(received.get(id)?.chunks ?? []), ...chunks] });
    else received.delete(id);
  },

  /** Plays a track, or a bus on the audio that was sent. */
  playStrip(chain: Chain, inputId?: number): Played {
    const input = inputId === undefined ? undefined : take(inputId);
    const { audio, fault } = playChain(chain, input);
    if (input) freeAudio(input);
    return transfer({ audio, fault, profile: measureProfile(audio) }, listBuffers(audio));
  },

  measureStrip(id: number): Profile {
    const audio = take(id);
    const profile = measureProfile(audio);
    freeAudio(audio);
    return profile;
  },

  /** Masters the sum that was sent, and judges the song. `fault` says why it has no chain. */
  masterSong(
    id: number,
    chain: Chain | null,
    { song, strips }: Omit<Evidence, 'master'>,
    fault?: ChainFault,
  ) {
    const { audio, channels, measured } = master(take(id), chain, song.master);
    const judged: MeasuredMaster = { ...measured, fault: fault ?? measured.fault };
    const width = audio.frames / overviewColumns;
    const peaks = Float32Array.from({ length: overviewColumns }, (_, at) =>
      peakOf(channels.map((it) => peakOf(it, Math.floor(at * width), (at + 1) * width))),
    );
    const report = judgeSong({ song, strips, master: judged });
    return transfer({ audio, measured: judged, peaks, report }, listBuffers(audio));
  },

  /** Judges the master that was sent, which is the whole song or one section, and may draw it. */
  examineSong(id: number, evidence: Evidence, section: string | undefined, isDrawn: boolean) {
    const audio = { sampleRate, channels: join(take(id)) };
    const peakDb = section === undefined ? evidence.master.truePeakDb : truePeakDb(audio);
    const report = judgeSong(
      { ...evidence, master: { ...evidence.master, truePeakDb: peakDb } },
      section,
    );
    const startMs = report.sections[0]!.startMs;
    const marks = report.sections.map((it) => ({ atMs: it.startMs - startMs, label: it.name }));
    const issues = report.issues.map((it) => ({ ...it, atMs: it.atMs && it.atMs - startMs }));
    const picture = isDrawn ? drawSound(audio, { marks, issues }) : undefined;
    freeAudio(viewAsChunks(audio.channels));
    return { report, picture };
  },

  /** For each set of levels, by how many dB its tracks are buried or masked in all. */
  measureImbalances: (song: Song, strips: MeasuredStrip[], candidates: Params[]): number[] =>
    candidates.map((levels) => {
      const mixed = withLevels(song, levels);
      const found = judgeBalance(mixed, mixStrips(mixed, strips), listSections(song), 1.5);
      return found.reduce((sum, { excessDb }) => sum + excessDb, 0);
    }),

  /** Some frames as they lie in a WAV file. */
  encodeFrames(channels: Stereo, format: WavFormat): Uint8Array<ArrayBuffer> {
    const bytes = encodeWav(channels, sampleRate, format);
    return transfer(bytes.subarray(wavHeader(2, 0, sampleRate, format).length), [bytes.buffer]);
  },
};
