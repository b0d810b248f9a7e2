// The verdict on a song: levels by track and by section, and issues that name them.
import type { SongIssue, SongReport } from '../../../contract/tools/songs';
import { sayList } from '../../../contract/wording';
import { floorDb, peakOf, powerToDb, round, silenceDb, toDb } from '../../analysis/audio';
import { scoreIssues } from '../../analysis/faults/issues';
import { clippingLevel } from '../../analysis/faults/level';
import { playsIn, type Song } from '../song';
import { sayClock } from '../summary';
import { judgeBalance } from './balance';
import type { ChainFault } from './chain';
import { listSections, loudnessIn, mixStrips, peakAt, powerOf, sumIn } from './levels';
import type { MeasuredStrip, MixedStrip, SectionSteps, Steps } from './levels';
import { bandCount, bassBands, type Profile } from './profile';

/** The master as it was measured. */
export interface MeasuredMaster {
  profile: Profile;
  truePeakDb: number;
  /** By how much it is louder than the sum of the strips, as a factor. */
  gain: number;
  /** The most that its limiter took. */
  limitingDb: number;
  /** Why its effects were left out. */
  fault?: ChainFault | undefined;
}

/** All that a verdict rests on. */
export interface Evidence {
  song: Song;
  strips: MeasuredStrip[];
  master: MeasuredMaster;
}

/** The evidence for a stretch of the song. */
interface Scope extends Evidence {
  strips: MixedStrip[];
  sections: SectionSteps[];
  steps: Steps;
  loudnessLufs: number;
}

type Issues = Generator<SongIssue>;

const mostIssues = 8;
const severities = ['severe', 'warning', 'info'];

const isSilent = ({ peaks }: Profile, { from, to }: Steps = { from: 0, to: Infinity }) =>
  toDb(peakOf(peaks.map((side) => peakOf(side, from, to)))) <= silenceDb;

function explainSilence(song: Song, { name, hasNotes }: MeasuredStrip): [string, string] {
  if (!song.sections.some((section) => playsIn(section, name)))
    return ['no section has it as a layer', 'Add it to the layers of a section, or remove it.'];
  if (!hasNotes) return ['it has no notes', 'Give it a part with set_part or set_drum_pattern.'];
  const { patch = '', sound = '' } = song.tracks[name]!;
  const hint = `listen to ${patch} with the notes of this part: it may not answer to them.`;
  return [`${patch || sound} gives nothing for its notes`, patch ? hint : 'Choose another sound.'];
}

function* findSilences({ song, strips, master, sections, steps }: Scope): Issues {
  const heard = strips.filter(({ muted }) => !muted);
  for (const strip of heard) {
    const { name: track, kind, fault, profile } = strip;
    if (fault) {
      const message = `${track} is muted. ${fault.message}`;
      yield { ...fault, severity: 'severe', message, track };
    } else if (kind === 'track' && isSilent(profile)) {
      const [why, hint] = explainSilence(song, strip);
      const message = `${track} is silent: ${why}.`;
      yield { kind: 'silence', severity: 'warning', message, hint, track };
    }
  }
  if (master.fault) {
    const message = `The master's effects are left out. ${master.fault.message}`;
    yield { ...master.fault, severity: 'severe', message, track: 'master' };
  }
  if (isSilent(master.profile, steps) && sections.length === song.sections.length) {
    const hint = heard.some(({ kind }) => kind === 'track')
      ? 'Mend its tracks, or raise their levels.'
      : 'Add a track with set_part or set_drum_pattern, or unmute one.';
    yield { kind: 'silence', severity: 'severe', message: 'The song is silent.', hint };
    return;
  }
  for (const { name, from, to, startMs } of sections) {
    if (to <= from || !isSilent(master.profile, { from: (from + to) >> 1, to })) continue;
    const starts = heard.some(
      (it) => sumIn(it.power, { from, to }) > 1e-9 && isLayer(song, name, it),
    );
    if (starts) continue;
    const isMeant = song.sections.find((it) => it.name === name)?.layers?.length === 0;
    yield {
      ...{ kind: 'silence', severity: isMeant ? 'info' : 'warning' },
      message: `Nothing plays in ${name}.`,
      hint: 'Give it a layer that sounds, unless it is meant as a pause.',
      ...{ section: name, atMs: round(startMs) },
    };
  }
}

const isLayer = ({ sections }: Song, section: string, { name, kind }: MeasuredStrip) =>
  kind === 'track' && sections.some((it) => it.name === section && playsIn(it, name));

function* findOverloads({ song, strips, master, sections, steps, loudnessLufs }: Scope): Issues {
  const { profile, truePeakDb, limitingDb } = master;
  const { loudness, level } = song.master;
  let step = steps.from;
  for (let at = step; at < Math.min(steps.to, profile.steps); at++)
    if (peakAt(profile, at) > peakAt(profile, step)) step = at;
  const loudest = (strip: MixedStrip) => peakAt(strip.profile, step, strip.gains);
  const track = strips.toSorted((a, b) => loudest(b) - loudest(a))[0]?.name ?? 'master';
  const section = (sections.find(({ to }) => step < to) ?? sections.at(-1)!).name;
  const place = { track, section, atMs: 100 * step };
  const where = `in ${section} (${sayClock(Math.floor(step / 10))}), where ${track} peaks highest`;
  const lower = JSON.stringify({ track: 'master', level: Math.floor(level - truePeakDb - 1) });
  const hint = `Lower ${track}, or all with set_mix ${lower}, or let the master level and limit it: set_mix {"track":"master","loudness":-14}.`;
  if (peakAt(profile, step) > clippingLevel) {
    const message = `The master clips, at +${round(truePeakDb, 1)} dBTP ${where}.`;
    yield { kind: 'clipping', severity: 'severe', message, hint, ...place };
  } else if (truePeakDb > 0) {
    const message = `The master reaches +${round(truePeakDb, 1)} dBTP between its samples ${where}.`;
    yield { kind: 'true_peak', severity: 'warning', message, hint, ...place };
  }

  if (sections.length < song.sections.length || isSilent(profile)) return;
  if (loudness === undefined ? loudnessLufs < -36 : loudnessLufs < loudness - 0.5) {
    yield {
      ...{ kind: 'too_quiet', severity: 'warning', track: 'master' },
      message: `The master is at ${round(loudnessLufs, 1)} LUFS${loudness ? `, and cannot reach ${loudness}` : ', which is very quiet'}.`,
      hint: loudness
        ? 'Ask for less loudness, or tame the peaks with a compressor, or fill the gaps.'
        : 'Raise the tracks, or level it: set_mix {"track":"master","loudness":-14}.',
    };
  } else if (loudness !== undefined && limitingDb > 6) {
    yield {
      ...{ kind: 'true_peak', severity: limitingDb > 10 ? 'warning' : 'info', track: 'master' },
      message: `The limiter takes up to ${round(limitingDb)} dB to reach ${loudness} LUFS, which flattens the attacks.`,
      hint: "Ask for less loudness, or lower the track with the highest peaks, which is often the drums'.",
    };
  }
}

/** What of a profile is lost in mono, if that is most of its bass or nearly all of it. */
function findMonoLoss({ bands, bassSides, sides }: Profile, steps: Steps) {
  let [mid, bassMid] = [0, 0];
  for (let at = steps.from * bandCount; at < Math.min(steps.to * bandCount, bands.length); at++) {
    mid += bands[at]!;
    if (at % bandCount < bassBands) bassMid += bands[at]!;
  }
  const [side, bassSide] = [sumIn(sides, steps), sumIn(bassSides, steps)];
  const lossDb = (kept: number, lost: number) =>
    Math.min(60, powerToDb(kept + lost) - powerToDb(kept));
  if (bassSide > 2 * bassMid && bassSide > 0.1 * (mid + side))
    return { isBass: true, db: round(lossDb(bassMid, bassSide)) };
  return side > 4 * mid ? { isBass: false, db: round(lossDb(mid, side)) } : null;
}

function* findStripFaults({ strips, master, steps }: Scope): Issues {
  const heard = strips.filter(({ muted, profile }) => !muted && !isSilent(profile, steps));
  const cancelling = heard.filter(({ profile }) => findMonoLoss(profile, steps));
  const judged = cancelling.length > 0 ? cancelling : [{ ...master, name: 'master' }];
  for (const { name: track, profile } of judged) {
    const loss = findMonoLoss(profile, steps);
    if (!loss) continue;
    yield {
      ...{ kind: 'phase_cancellation', severity: 'warning', track },
      message: `${loss.isBass ? `The bass of ${track}` : track} cancels in mono, where it loses ${loss.db} dB.`,
      hint: 'Keep both sides alike under 150 Hz: look for an inverted channel, or a widening delay or chorus on the lows.',
    };
  }
  for (const { name: track, profile, gains } of heard) {
    const offset = profile.offset * Math.max(...gains) * master.gain;
    if (offset < 0.02) continue;
    const message = `${track} has a DC offset of ${round(offset, 2)}, which wastes headroom.`;
    const hint = 'End its patch with fi.dcblocker.';
    yield { kind: 'dc_offset', severity: 'warning', message, hint, track };
  }
}

function summarize(report: Omit<SongReport, 'summary'>, seconds: number): string {
  const { loudnessLufs, truePeakDb, tracks, sections, issues } = report;
  const say = (it: { name: string; loudnessLufs: number; muted?: boolean; error?: string }) => {
    const level = it.loudnessLufs > -120 ? it.loudnessLufs : 'silent';
    return `${it.name} ${it.error ? 'broken' : it.muted ? 'muted' : level}`;
  };
  return [
    loudnessLufs > -120
      ? `${sayClock(seconds)} at ${loudnessLufs} LUFS, with peaks at ${truePeakDb} dBTP.`
      : `${sayClock(seconds)} of silence.`,
    tracks.length > 0 && `Tracks, in LUFS: ${sayList(tracks.map(say))}.`,
    sections.length > 1 && `Sections: ${sayList(sections.map(say), 16)}.`,
    issues[0]
      ? `${issues.length} issue${issues.length > 1 ? 's, first' : ''}: ${issues[0].message}`
      : 'No issues.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Judges a whole song, or one section. For that, the master's true peak must be the section's. */
export function judgeSong(evidence: Evidence, sectionName?: string): SongReport {
  const { song, master } = evidence;
  const sections = listSections(song).filter(({ name }) => (sectionName ?? name) === name);
  const steps = sectionName === undefined ? { from: 0, to: master.profile.steps } : sections[0]!;
  const [strips, power] = [mixStrips(song, evidence.strips), powerOf(master.profile)];
  const scope = { ...evidence, strips, sections, steps, loudnessLufs: loudnessIn(power, steps) };
  const issues = [
    ...findSilences(scope),
    ...findOverloads(scope),
    ...judgeBalance(song, strips, sections).map(({ issue }) => issue),
    ...findStripFaults(scope),
  ]
    .sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity))
    .slice(0, mostIssues);
  const report = {
    score: scoreIssues(issues),
    issues,
    loudnessLufs: round(scope.loudnessLufs, 1),
    truePeakDb: round(master.truePeakDb, 1),
    tracks: strips.map(({ name, kind, power, muted, fault }) => ({
      ...{
        name,
        kind,
        loudnessLufs: muted ? floorDb : round(loudnessIn(power, steps, master.gain), 1),
      },
      ...(muted && { muted }),
      ...(fault && { error: fault.message }),
    })),
    sections: sections.map(({ name, startMs, durationMs, ...within }) => ({
      ...{ name, startMs: round(startMs, 2), durationMs: round(durationMs, 2) },
      loudnessLufs: round(loudnessIn(power, within), 1),
    })),
  };
  const seconds = sections.reduce((sum, { durationMs }) => sum + durationMs / 1000, 0);
  return { summary: summarize(report, seconds), ...report };
}
