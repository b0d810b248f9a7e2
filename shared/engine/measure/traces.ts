import { Failure } from '../../contract/errors';
import { MiB } from '../../contract/limits';
import type { ProbeReading } from '../../contract/tools/report';
import type { Probe } from '../compiler/probes/compile';
import type { Player } from '../player/player';
import { buildInputs, render, type RenderJob } from '../player/render';

/** What one signal of a probe did, sample by sample. With voices, the samples are the newest note's. */
export interface Trace {
  label: string;
  /** Null where there was no room to keep them. */
  samples: Float32Array<ArrayBuffer> | null;
  /** Of its finite values in all voices; the least is above the greatest if it had none. */
  min: number;
  max: number;
  /** The first frame at which it was computed, and the first at which it was NaN or infinite. */
  firstFrame: number | null;
  nonFinite: { frame: number; value: number } | null;
}

/** The traces of each probe, over as many frames as there was time for. */
export interface Traced {
  traces: Trace[][];
  frames: number;
  /** Why it ended early, if it did. */
  stopped: 'time' | 'trap' | null;
}

/** Stands in a meter until the patch first writes to it, so that an idle voice does not count. */
const unwritten = Math.fround(-1.2345678e37);
const keptBytes = 64 * MiB;
const framesPerClockCheck = 1024;

/** Gives the function that adds the present frame of one meter to its trace. */
function follow(player: Player, path: string | undefined, trace: Trace) {
  const meter = player.watchMeter(path ?? '');
  if (!meter) return () => undefined;
  const { reals, cells, readNewest } = meter;
  for (const cell of cells) reals[cell] = unwritten;
  return (frame: number) => {
    for (let voice = 0; voice < cells.length; voice++) {
      const value = reals[cells[voice]!]!;
      if (value === unwritten) continue;
      trace.firstFrame ??= frame;
      if (value - value !== 0) trace.nonFinite ??= { frame, value };
      else {
        if (value < trace.min) trace.min = value;
        if (value > trace.max) trace.max = value;
      }
    }
    const newest = readNewest();
    if (trace.samples && newest !== unwritten) trace.samples[frame] = newest;
  };
}

/** Plays a probed program one frame at a time, and reads its probes after each. */
export function traceProbes(job: RenderJob, probes: Probe[], budgetMs: number): Traced {
  const { frames } = job.plan;
  let room = keptBytes;
  const emptyTrace = ({ label }: { label: string }): Trace => {
    const samples = (room -= 4 * frames) >= 0 ? new Float32Array(frames) : null;
    return { label, samples, min: Infinity, max: -Infinity, firstFrame: null, nonFinite: null };
  };
  const traces = probes.map(({ signals }) => signals.map(emptyTrace));
  const traced: Traced = { traces, frames: 0, stopped: null };
  const deadline = performance.now() + budgetMs;

  try {
    render(job, buildInputs(job), (player) => {
      const readers = probes.flatMap(({ signals }, at) =>
        signals.map(({ meters }, signal) => follow(player, meters.value, traces[at]![signal]!)),
      );
      return (frame) => {
        for (let i = 0; i < readers.length; i++) readers[i]!(frame);
        traced.frames = frame + 1;
        if (frame % framesPerClockCheck === 0 && performance.now() > deadline)
          traced.stopped = 'time';
        return traced.stopped === null;
      };
    });
  } catch (thrown) {
    // What the signals did up to a trap is what explains it.
    if (!(thrown instanceof Failure) || thrown.code !== 'dsp_trap') throw thrown;
    traced.stopped = 'trap';
  }
  return traced;
}

const outlinePoints = 20;
const mostParts = 16;

const significant = (value: number, digits: number) =>
  Number.isFinite(value) ? Number(value.toPrecision(digits)) : null;

function measure(traces: Trace[], sampleRate: number) {
  const [first] = traces
    .flatMap(({ nonFinite }) => nonFinite ?? [])
    .sort((a, b) => a.frame - b.frame);
  return {
    min: significant(Math.min(...traces.map(({ min }) => min)), 8),
    max: significant(Math.max(...traces.map(({ max }) => max)), 8),
    firstNonFiniteMs: first ? Number(((1000 * first.frame) / sampleRate).toFixed(4)) : null,
    ...(first && { firstNonFiniteSample: first.frame, firstNonFinite: String(first.value) }),
  };
}

/** A probe's entry in a report. */
export function describeTraces(
  probe: Probe,
  traces: Trace[],
  frames: number,
  sampleRate: number,
): ProbeReading {
  const { name, kind, source } = probe;
  const isIdle = traces.length > 0 && traces.every(({ firstFrame }) => firstFrame === null);
  const idleNote =
    'It was never computed in this take: voices run only for notes, and effect only with voices.';
  const note = [...probe.notes, ...(isIdle ? [idleNote] : [])].join(' ');
  const samples = traces.length === 1 && !isIdle && kind !== 'bargraph' && traces[0]?.samples;
  const at = (point: number) => Math.floor((point * frames) / outlinePoints);
  return {
    name,
    kind,
    source,
    ...measure(traces, sampleRate),
    ...(samples && {
      trace: Array.from({ length: outlinePoints }, (_, point) =>
        significant(samples[at(point)]!, 4),
      ),
    }),
    ...(traces.length > 1 && {
      parts: traces
        .slice(0, mostParts)
        .map((trace) => ({ label: trace.label, ...measure([trace], sampleRate) })),
    }),
    ...(note && { note }),
  };
}
