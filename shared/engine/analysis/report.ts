import type { SoundReport } from '../../contract/tools/report';
import { type Audio, round, withoutNonFinite } from './audio';
import { findIssues, scoreIssues } from './faults/issues';
import { centroidHz } from './features';
import { loudnessLufs, truePeakDb } from './loudness';
import { harmonicLevels } from './metrics';
import { nearestNote } from './notes';
import { fineSpectrum, powerBetween } from './partials';
import { type Pitch, detectPitch } from './pitch';
import type { Playback } from './playback';
import { type Shape, findBody, measureContour, measureShape } from './shape';
import { measureOctaveWidths, measureStereo, mixForTone } from './stereo';
import { isBroken, summarizeReport } from './summary';
import { outOfTune } from './tuning';

/** Short enough for one transform of 65,536 samples at 48 kHz. */
export const longestBodyMs = 1350;
const harmonics = 8;
const faintestHarmonicDb = -80;

const noShape: Shape = {
  attackMs: null,
  decayMs: null,
  sustainDb: null,
  releaseMs: null,
  endDb: 0,
  pulses: 0,
};

/**
 * How some audio sounds and what is wrong with it. With `playback`, clicks are put down to their
 * events, and stuck notes and aliasing can be found.
 */
export function analyzeSound(raw: Audio, playback: Playback = {}): SoundReport {
  const { sampleRate } = raw;
  const audio = withoutNonFinite(raw);
  const octaves = audio.channels.length === 2 ? measureOctaveWidths(audio) : [];
  const { samples } = mixForTone(audio, octaves);
  const contour = measureContour(samples, sampleRate);
  const body = findBody(contour, longestBodyMs);
  const loudness = loudnessLufs(audio, playback.channelWeights);
  const peakDb = truePeakDb(audio);
  const faults = findIssues(
    { raw, audio, loudnessLufs: loudness, truePeakDb: peakDb, body },
    playback,
  );
  const broken = isBroken(faults);

  const [from, to] = body.map((ms) => (broken ? 0 : Math.round((ms * sampleRate) / 1000)));
  const sounding = samples.subarray(from, to);
  const spectrum = fineSpectrum(sounding, sampleRate);
  // A constant or a slow control signal has no timbre and no envelope.
  const audible = powerBetween(spectrum, 15, Infinity) > 1e-6 * powerBetween(spectrum, 0, Infinity);
  const found: Pitch = audible ? detectPitch(sounding, sampleRate, 24, spectrum) : { kind: 'none' };
  const { cause, remark, key } = playback;
  const tuning = found.kind === 'note' && key !== undefined ? outOfTune(found.hz, key) : null;
  const remarks = [tuning, remark].flatMap((it) => it ?? []);
  const issues = broken ? (cause ? [cause] : faults) : [...faults, ...remarks];
  const shape = audible ? measureShape(samples, sampleRate, contour, playback) : noShape;
  const { endDb, pulses, ...phases } = shape;
  // An effect's attack and sustain would only be those of its input.
  const envelope = playback.input
    ? { ...phases, attackMs: null, decayMs: null, sustainDb: null }
    : phases;
  const stereo = broken ? null : measureStereo(audio);
  const measured = {
    score: scoreIssues(issues),
    issues,
    loudnessLufs: round(loudness, 1),
    truePeakDb: round(peakDb, 1),
    f0Hz: 'hz' in found ? round(found.hz, 1) : null,
    centroidHz: audible ? round(centroidHz(samples, sampleRate)) : 0,
    pitch: named(found),
    ...(found.kind === 'note' && {
      harmonicsDb: harmonicLevels(spectrum, found.hz, harmonics).map((db) =>
        Math.max(faintestHarmonicDb, db),
      ),
    }),
    envelope,
    ...(stereo && {
      stereo: { ...stereo, widthByOctave: octaves.map(({ hz, width }) => ({ hz, width })) },
    }),
  };
  const summary = summarizeReport(
    {
      ...measured,
      hasSound: !broken,
      audible,
      octaves,
      found,
      shape,
      channels: raw.channels.length,
    },
    playback,
  );
  return { summary, ...measured };
}

function named(pitch: Pitch): SoundReport['pitch'] {
  const { kind } = pitch;
  const names = (...hz: number[]) => hz.map((each) => nearestNote(each).note);
  if (kind === 'note') return { kind, notes: names(pitch.hz), cents: nearestNote(pitch.hz).cents };
  if (kind === 'moving') return { kind, notes: names(pitch.lowHz, pitch.highHz) };
  return { kind, notes: kind === 'chord' ? names(...pitch.notesHz) : [] };
}
