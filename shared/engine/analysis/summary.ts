import type { Issue, IssueKind, SoundReport } from '../../contract/tools/report';
import { sayList } from '../../contract/wording';
import { round } from './audio';
import { nearestNote } from './notes';
import type { Pitch } from './pitch';
import type { Playback } from './playback';
import type { Shape } from './shape';
import { type OctaveWidth, findCancelledOctave } from './stereo';
import { sayHz, sayTime, sentence, signed } from './words';

/** Each issue as a sentence names it. */
export const issueNames: Record<IssueKind, string> = {
  silence: 'silence',
  non_finite: 'NaN or infinity',
  runaway: 'runaway level',
  clipping: 'clipping',
  dc_offset: 'DC offset',
  click: 'click',
  stuck_note: 'stuck note',
  aliasing: 'aliasing',
  phase_cancellation: 'cancellation in mono',
  too_quiet: 'very low level',
  heavy: 'heavy CPU load',
  precision: 'lack of precision',
  true_peak: 'true peak over 0 dB',
  out_of_tune: 'tuning',
  masking: 'masking',
};

const breaking: IssueKind[] = ['silence', 'non_finite', 'runaway', 'precision'];

/** Whether a fault leaves nothing of the sound worth describing. */
export const isBroken = (issues: Issue[]): boolean =>
  issues.some(({ kind, severity }) => severity === 'severe' && breaking.includes(kind));

interface Findings extends Omit<SoundReport, 'summary'> {
  /** False for a broken sound, and for a meter that has none. */
  hasSound: boolean;
  audible: boolean;
  octaves: OctaveWidth[];
  found: Pitch;
  shape: Shape;
  channels: number;
}

/** A report in a few plain sentences: how it was played, its faults, and how it sounds. */
export function summarizeReport(findings: Findings, playback: Playback): string {
  const { issues } = findings;
  const sound = findings.audible
    ? [
        `${sayPitch(findings.found)}; ${sayBrightness(findings, playback)}`,
        sayShape(findings.shape, playback),
      ]
    : ['nothing in it is fast enough to hear: it is a constant or a control signal'];
  const phrases = !findings.hasSound
    ? issues.map(({ message }) => message)
    : [
        sayFaults(issues.filter((it) => it !== playback.remark)),
        ...sound,
        `${sayLevel(findings, playback)}; ${sayChannels(findings)}`,
      ].map(sentence);
  return [playback.description, ...phrases].filter(Boolean).join(' ');
}

function sayFaults(issues: Issue[]): string {
  const names = (list: Issue[]) =>
    sayList(list.map((it) => issueNames[it.kind] + (it.severity === 'severe' ? ' (severe)' : '')));
  const faults = issues.filter(({ severity }) => severity !== 'info');
  const remarks = issues.filter(({ severity }) => severity === 'info');
  const head = faults.length > 1 ? 'faults' : 'fault';
  const verdict = faults.length === 0 ? 'no faults' : `${head}: ${names(faults)}`;
  return remarks.length > 0 ? `${verdict}; note the ${names(remarks)}` : verdict;
}

function sayNote(hz: number): string {
  const { note, cents } = nearestNote(hz);
  const tuning = cents === 0 ? 'in tune' : `${signed(cents)} cent${Math.abs(cents) > 1 ? 's' : ''}`;
  return `${note} (${round(hz, 1)} Hz, ${tuning})`;
}

function sayPitch(pitch: Pitch): string {
  const named = (hz: number) => nearestNote(hz).note;
  switch (pitch.kind) {
    case 'note':
      return `the pitch is ${sayNote(pitch.hz)}`;
    case 'moving':
      return `the pitch moves, at least between ${named(pitch.lowHz)} (${sayHz(pitch.lowHz)}) and ${named(pitch.highHz)} (${sayHz(pitch.highHz)})`;
    case 'chord':
      return `a chord of ${sayList(pitch.notesHz.map(named))}`;
    case 'inharmonic':
      return `no single pitch, but inharmonic partials, the strongest at ${sayNote(pitch.strongestHz)}`;
    case 'none':
      return 'no pitch';
  }
}

const brightnesses = [
  [250, 'deep'],
  [700, 'dark'],
  [1800, 'warm'],
  [5000, 'bright'],
  [Infinity, 'very bright'],
] as const;

function sayBrightness({ centroidHz }: Findings, { input }: Playback): string {
  const word = brightnesses.find(([below]) => centroidHz < below)![1];
  const was = input ? `, from the input's ${sayHz(round(input.centroidHz))}` : '';
  return `${word} (centroid ${sayHz(centroidHz)}${was})`;
}

function sayShape(shape: Shape, { releasedAtMs, input }: Playback): string {
  const { attackMs, decayMs, sustainDb, releaseMs, endDb, pulses } = shape;
  const rings = `${endDb < -3 ? `is ${-endDb} dB down` : 'is at full level'} when the audio ends`;
  if (input && releasedAtMs !== undefined) {
    if (endDb > -60 && releaseMs === null) return `its tail ${rings}`;
    if (releaseMs === null || releaseMs < 15) return 'it has no tail';
    return `its tail falls 40 dB in ${sayTime(releaseMs)}`;
  }
  const start =
    attackMs === null
      ? `it is still swelling ${releasedAtMs === undefined ? 'at the end' : 'when released'}`
      : attackMs < 3
        ? 'it starts at once'
        : `it rises in ${sayTime(attackMs)}`;
  if (decayMs !== null) return `${start} and dies away in ${sayTime(decayMs)}`;
  if (sustainDb === null) {
    if (pulses > 1) return `${start}, and its level peaks ${pulses} times`;
    if (attackMs === null) return start;
    return `${start} and ${endDb > -40 ? rings : 'has died away by the end'}`;
  }
  const hold =
    sustainDb > -1 ? 'holds its level' : `is ${round(-sustainDb)} dB down at the release`;
  const fades = releaseMs
    ? `ends ${sayTime(releaseMs)} after the release`
    : 'stops dead when let go';
  const end = releaseMs === null ? rings : fades;
  return sayList([start, ...(attackMs === null ? [] : [hold]), end]);
}

function sayLevel({ loudnessLufs, truePeakDb }: Findings, { input }: Playback): string {
  const gain = input ? ` (${signed(loudnessLufs - input.loudnessLufs, 1)} against the input)` : '';
  return `${loudnessLufs} LUFS${gain}, true peak ${signed(truePeakDb, 1)} dB`;
}

function sayChannels({ stereo, channels, octaves }: Findings): string {
  if (!stereo) return channels === 1 ? 'mono' : `${channels} channels`;
  const { correlation, balanceDb, monoLossDb } = stereo;
  const side = balanceDb > 0 ? 'right' : 'left';
  if (Math.abs(balanceDb) > 60) return `only the ${side} channel sounds`;
  const lean = Math.abs(balanceDb) >= 1 ? `, ${round(Math.abs(balanceDb))} dB to the ${side}` : '';
  if (correlation > 0.99) return `the same sound in both channels${lean}`;
  const width = correlation > 0.7 ? 'narrow' : correlation > -0.4 ? 'wide' : 'out-of-phase';
  const cancelled = findCancelledOctave(octaves);
  const loss = cancelled
    ? `; in mono it loses ${round(monoLossDb)} dB, and most of the octave at ${sayHz(cancelled.hz)}`
    : '';
  return `${width} stereo (correlation ${correlation})${lean}${monoLossDb < 60 ? loss : ''}`;
}
