// What leaves a render: the master and the stems as WAV files, and its picture.
import { transfer } from 'comlink';
import { baseName } from '../../../contract/filenames';
import type { Report } from '../../../contract/tools/report';
import type { SongReport } from '../../../contract/tools/songs';
import { peakOf, round, toDb } from '../../analysis/audio';
import { wavHeader, type WavFormat } from '../../audio-files/wav';
import type { RenderService } from '../../workers/render-service';
import { findSection } from '../edits';
import { stripGains } from '../mix';
import { chunkFrames, readMix, songSampleRate, type Mix } from './audio';
import { listSections } from './levels';
import { centroidHz } from './profile';
import { toMix, withoutAudio, type SongRender } from './renderer';
import { withMix, type Frames } from './upload';

type Workers = Pick<RenderService, 'run'>;

/** `section` takes only that one, up to its last bar line. */
export interface ExportOptions {
  section?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** A stem. Its file is made when it is asked for, so that only one need be in memory. */
export interface Stem {
  /** The track's or the bus's. */
  name: string;
  /** Safe on any disk, and unlike the others' in any case: `01 drums.wav`. */
  filename: string;
  encode(): Promise<Uint8Array<ArrayBuffer>>;
}

/** The frames of a section, or of all with the tail. */
export function findFrames({ song, frames }: SongRender, section?: string): Frames {
  if (section === undefined) return { from: 0, frames };
  const { startMs, durationMs } =
    listSections(song)[song.sections.indexOf(findSection(song, section))]!;
  const frameAt = (ms: number) => Math.round((ms * songSampleRate) / 1000);
  return { from: frameAt(startMs), frames: frameAt(startMs + durationMs) - frameAt(startMs) };
}

const masterMix = ({ master }: SongRender): Mix => [
  { strip: { audio: master, duck: null }, gains: [1, 1] },
];

function encodeMix(
  workers: Workers,
  mix: Mix,
  { from, frames }: Frames,
  format: WavFormat,
  signal?: AbortSignal,
) {
  const header = wavHeader(2, frames, songSampleRate, format);
  const frameBytes = format === 'float32' ? 8 : 6;
  const piece = 2 * chunkFrames;
  return workers.run(
    async (worker) => {
      const wav = new Uint8Array(header.length + frames * frameBytes);
      wav.set(header);
      // The next piece is read while the worker encodes the last.
      let last: Promise<void> | undefined;
      for (let at = 0; at < frames; at += piece) {
        signal?.throwIfAborted();
        const channels = readMix(mix, from + at, Math.min(piece, frames - at));
        const moved = transfer(channels, [channels[0].buffer, channels[1].buffer]);
        const store = async () =>
          wav.set(await worker.encodeFrames(moved, format), header.length + at * frameBytes);
        const before = last;
        last = store();
        await before;
      }
      await last;
      return wav;
    },
    { signal },
  );
}

/** The master as a Float32 WAV. */
export const encodeMaster = (
  workers: Workers,
  render: SongRender,
  { section, signal }: ExportOptions = {},
) => encodeMix(workers, masterMix(render), findFrames(render, section), 'float32', signal);

/**
 * A 24-bit stem for each track and bus that is heard, after its fader and as long as the master.
 * They add up to the sum before the master, unless `warnings` says that one clips.
 */
export function listStems(
  workers: Workers,
  render: SongRender,
  { section, signal }: ExportOptions = {},
) {
  const mix = toMix(render.strips, stripGains(render.song));
  const frames = findFrames(render, section);
  const stems = mix.map((one, at): Stem => {
    const { name, kind } = one.strip;
    const safe = (kind === 'bus' ? baseName(name) : name)
      .replace(/\.dsp$/i, '')
      .replace(/[^\p{L}\p{M}\p{N} _-]+/gu, '-')
      .slice(0, 50);
    const filename = `${String(at + 1).padStart(2, '0')} ${safe}.wav`;
    return { name, filename, encode: () => encodeMix(workers, [one], frames, 'int24', signal) };
  });
  const warnings = mix.flatMap(({ strip: { name, profile }, gains }) => {
    const peakDb = toDb(peakOf(profile.peaks.map((side, at) => peakOf(side) * gains[at]!)));
    if (peakDb <= 0) return [];
    return `The stem of ${name} clips, since it peaks at +${round(peakDb, 1)} dBFS before the master. Lower every level by ${Math.ceil(peakDb)} dB.`;
  });
  return { stems, warnings };
}

/** The verdict on the song or on one section, and on request a PNG with the sections marked. */
export async function examineRender(
  workers: Workers,
  render: SongRender,
  { section, picture, signal }: ExportOptions & { picture: boolean },
): Promise<{ report: SongReport; picture?: Uint8Array<ArrayBuffer> | undefined }> {
  if (section === undefined && !picture) return { report: render.report };
  const frames = findFrames(render, section);
  const evidence = {
    song: render.song,
    strips: render.strips.map(withoutAudio),
    master: render.measured,
  };
  return workers.run(
    (worker) =>
      withMix(worker, masterMix(render), frames, signal, (id) =>
        worker.examineSong(id, evidence, section, picture),
      ),
    { signal },
  );
}

/** A song's report with the fields of a patch's too, for replies that may hold either. */
export const asPatchReport = (
  { report, measured }: SongRender,
  sha1: string,
): Report & SongReport => ({
  ...{ ...report, sha1, take: {}, f0Hz: null, centroidHz: round(centroidHz(measured.profile)) },
  pitch: { kind: 'none', notes: [] },
  envelope: { attackMs: null, decayMs: null, sustainDb: null, releaseMs: null },
});
