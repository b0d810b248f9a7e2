import { transfer } from 'comlink';
import type { AudioMetrics, MetricsOptions, SpectrumSummary } from '../../contract/tools/metrics';
import type { Detail } from '../../contract/tools/render';
import {
  type Audio,
  firstNonFinite,
  measureLevels,
  mixToMono,
  round,
  silenceDb,
  withoutNonFinite,
} from '../analysis/audio';
import { findClipping } from '../analysis/faults/level';
import { audioMetrics } from '../analysis/metrics';
import { lightSummary } from '../analysis/spectrum';
import { type WavFormat, encodeWav } from '../audio-files/wav';
import { type Rendered, type RenderJob, render, toChannelCount } from '../player/render';
import { silenceHint } from './silence';

const msOf = (frame: number, { sampleRate }: Audio) => round((1000 * frame) / sampleRate, 2);

/** What is wrong with the sound. `clean` is the render with 0 for each NaN and infinity. */
function soundWarnings(
  job: RenderJob,
  rendered: Rendered,
  clean: Audio,
  peakDbFS: number,
): string[] {
  const firstBad = rendered.finite ? null : firstNonFinite(rendered);
  const clipped = peakDbFS > 0 && findClipping(clean);
  const silent = peakDbFS <= silenceDb;
  return [
    firstBad !== null &&
      `The output holds NaN or infinity, first at ${msOf(firstBad, clean)} ms; those samples are now 0. Look for a division by 0, log or sqrt of a value that is not positive, or an unstable filter.`,
    firstBad === null &&
      silent &&
      `The render is silence: nothing is above ${silenceDb} dBFS. ${silenceHint(job)}`,
    clipped &&
      `Clipping: ${clipped.count} samples are beyond full scale, from ${round(clipped.atMs, 2)} ms, with a peak of +${peakDbFS} dBFS. Lower the gain.`,
    !silent &&
      mixToMono(clean).cancels &&
      'The output cancels in mono, so measurements read the loudest channel. Look for a channel that is inverted.',
  ].filter((warning) => typeof warning === 'string');
}

interface RenderFindings {
  levels: { peakDbFS: number; rmsDbFS: number };
  warnings: string[];
}

/** Renders to this many channels, with 0 for each NaN and infinity. */
function renderChannels(job: RenderJob, channels: number) {
  const rendered = render(job);
  const clean = rendered.finite ? rendered : withoutNonFinite(rendered);
  const audio = {
    sampleRate: clean.sampleRate,
    channels: toChannelCount(clean.channels, channels),
  };
  // Copies of one channel have its levels.
  const levels = measureLevels(clean.channels.length === 1 ? clean : audio);
  const warnings = soundWarnings(job, rendered, clean, levels.peakDbFS);
  return { audio, heard: { levels, warnings } };
}

/** Gives back the samples' memory now. An idle worker would not collect it for a long while. */
function freeSamples(channels: readonly Float32Array[]): void {
  for (const buffer of new Set(channels.map(({ buffer }) => buffer))) {
    (buffer as { transfer?: (bytes: number) => unknown }).transfer?.(0);
  }
}

export const renderJobs = {
  renderMeasured(
    job: RenderJob,
    options: { channels: number; detail: Exclude<Detail, 'wav'>; metrics?: MetricsOptions },
  ): RenderFindings & { content: SpectrumSummary | AudioMetrics } {
    const { audio, heard } = renderChannels(job, options.channels);
    const content =
      options.detail === 'light' ? lightSummary(audio) : audioMetrics(audio, options.metrics);
    return { ...heard, content };
  },

  renderWav(
    job: RenderJob,
    options: { channels: number; format?: WavFormat },
  ): RenderFindings & { wav: Uint8Array<ArrayBuffer> } {
    const { audio, heard } = renderChannels(job, options.channels);
    const wav = encodeWav(audio.channels, audio.sampleRate, options.format);
    freeSamples(audio.channels);
    return transfer({ ...heard, wav }, [wav.buffer]);
  },

  /** A 24-bit WAV for each output. */
  renderStems(job: RenderJob): RenderFindings & { stems: Uint8Array<ArrayBuffer>[] } {
    const { audio, heard } = renderChannels(job, job.plan.channels);
    const stems = audio.channels.map((samples) => encodeWav([samples], audio.sampleRate, 'int24'));
    const buffers = stems.map(({ buffer }) => buffer);
    return transfer({ ...heard, stems }, buffers);
  },
};
