import type { SpectrumSummary } from '../../shared/contract/tools/metrics';
import type { spectrumTools } from '../../shared/contract/tools/spectra';
import type { Audio } from '../../shared/engine/analysis/audio';
import { maxHold, withDeltas } from '../../shared/engine/analysis/spectrum';
import { resolveControl } from '../../shared/engine/player/control-paths';
import { clamp } from '../../shared/engine/player/scale';
import type { SeriesFrame } from '../../shared/engine/workers/live-jobs';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import {
  awaitLivePatch,
  describeSent,
  liveWarnings,
  msToLiveFrames,
  noteWarnings,
  pressButton,
  startLivePatch,
} from '../services/live-patch';
import { setValues } from '../services/live-values';

const windowFrames = 2048;
/** Telling a click from a waveform's edge takes this much sound. */
const judgedFrames = 8192;
/** An attack this far into the first window is not lost in the window's taper. */
const leadMs = 15;

interface Sampling {
  captureMs: number;
  sampleEveryMs: number;
  maxFrames: number;
}

/** Each frame's faults are judged over the sound that leads up to it, so that none is skipped. */
function planSeriesFrames(
  app: Context,
  { captureMs, sampleEveryMs, maxFrames }: Sampling,
): SeriesFrame[] {
  const span = Math.max(judgedFrames, msToLiveFrames(app, sampleEveryMs));
  const length = Math.min(maxFrames, Math.ceil(captureMs / sampleEveryMs));
  return Array.from({ length }, (_, index) => {
    const tMs = index * sampleEveryMs;
    const window = msToLiveFrames(app, tMs);
    const from = Math.max(0, window + windowFrames - span);
    return { tMs, window, from, to: from + span };
  });
}

const summarize = (app: Context, audio: Audio, frames: SeriesFrame[], { signal }: Call) =>
  app.render.run((worker) => worker.summarizeLive(audio, frames), { signal });

function withWarnings(summary: SpectrumSummary, warnings: string[]): SpectrumSummary {
  const warning = [summary.warning ?? [], warnings].flat().join(' ');
  return warning ? { ...summary, warning } : summary;
}

/** Measures the live sound from a frame on, which may be a moment ago. */
async function seriesFrom(app: Context, start: number, sampling: Sampling, call: Call) {
  const { history, transport } = app.live;
  const frames = planSeriesFrames(app, sampling);
  const length = Math.max(...frames.map(({ to }) => to));
  const audio = await history.capture(start, length, transport.whilePlaying(call.signal));
  const warnings = liveWarnings(app);
  const began = Date.now() - Math.round((length / audio.sampleRate) * 1000);
  const series = (await summarize(app, audio, frames, call)).map(({ tMs, summary }) => ({
    tMs,
    summary: { ...summary, capturedAt: began + tMs },
  }));
  const { mode, summary } = maxHold(series);
  return {
    captureMs: sampling.captureMs,
    sampleEveryMs: sampling.sampleEveryMs,
    series: withDeltas(series),
    aggregate: { mode, summary: withWarnings(summary, warnings) },
  };
}

async function settledSeries(app: Context, args: Sampling & { settleMs: number }, call: Call) {
  const start = (await app.live.now()) + msToLiveFrames(app, args.settleMs);
  return { settleMs: args.settleMs, ...(await seriesFrom(app, start, args, call)) };
}

async function heldSeries(
  app: Context,
  { frame, ended }: { frame: number; ended: Promise<void> },
  sampling: Sampling,
  call: Call,
) {
  const measured = await seriesFrom(app, frame - msToLiveFrames(app, leadMs), sampling, call);
  await ended;
  return measured;
}

/** The spectrum of what plays from now on, so that it never describes the sound before an edit. */
export async function liveSpectrum(app: Context, call: Call): Promise<SpectrumSummary> {
  const { live } = app;
  await awaitLivePatch(app, call);
  const on = live.audio.get() === 'on';
  let audio: Audio = { sampleRate: live.sampleRate, channels: [new Float32Array(judgedFrames)] };
  if (on) {
    await live.transport.loaded(call.signal);
    const signal = live.transport.whilePlaying(call.signal);
    audio = await live.history.capture(await live.now(), judgedFrames, signal);
  }
  const warnings = on ? liveWarnings(app) : ['Audio is off, so this is silence: see run_audio.'];
  const last = { tMs: 0, window: judgedFrames - windowFrames, from: 0, to: judgedFrames };
  const { summary } = maxHold(await summarize(app, audio, [last], call));
  return withWarnings({ ...summary, capturedAt: Date.now() }, warnings);
}

/** The tools that measure the live sound, most of them after acting on it. */
export const spectrumHandlers: Handlers<typeof spectrumTools> = {
  async get_spectrum(_args, call, app) {
    return { mime: 'application/json', content: await liveSpectrum(app, call) };
  },

  async set_run_param_and_get_spectrum(args, call, app) {
    const control = resolveControl((await awaitLivePatch(app, call)).controls, args.path);
    const [path, value] = [control.path, clamp(control, args.value)];
    const stored = setValues(app, await startLivePatch(app, call), { [path]: value }, call);
    const [measured] = await Promise.all([settledSeries(app, args, call), stored]);
    return { path, value, ...measured };
  },

  async trigger_button_and_get_spectrum({ holdMs, ...args }, call, app) {
    const { path, ...held } = await pressButton(app, args.path, holdMs, call);
    return { path, holdMs, ...(await heldSeries(app, held, args, call)) };
  },

  async midi_note_on_and_get_spectrum({ note, velocity, ...args }, call, app) {
    const warnings = noteWarnings(await startLivePatch(app, call));
    const struck = app.live.play({ type: 'noteOn', note, velocity });
    const [measured] = await Promise.all([settledSeries(app, args, call), struck]);
    measured.aggregate.summary = withWarnings(measured.aggregate.summary, warnings);
    return { ...describeSent({ action: 'on', note, velocity }), ...measured };
  },

  async midi_note_off_and_get_spectrum({ note, ...args }, call, app) {
    await startLivePatch(app, call);
    const released = app.live.play({ type: 'noteOff', note });
    const [measured] = await Promise.all([settledSeries(app, args, call), released]);
    return { ...describeSent({ action: 'off', note }), ...measured };
  },

  async midi_note_pulse_and_get_spectrum({ note, velocity, holdMs, ...args }, call, app) {
    const warnings = noteWarnings(await startLivePatch(app, call));
    const held = await app.live.hold(
      { type: 'noteOn', note, velocity },
      msToLiveFrames(app, holdMs),
    );
    const measured = await heldSeries(app, held, args, call);
    measured.aggregate.summary = withWarnings(measured.aggregate.summary, warnings);
    return { ...describeSent({ action: 'pulse', note, velocity, holdMs }), ...measured };
  },
};
