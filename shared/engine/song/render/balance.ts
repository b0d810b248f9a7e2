// The faults between tracks: one that is buried, and two that mask each other.
import type { SongIssue } from '../../../contract/tools/songs';
import { peakOf, powerToDb, round } from '../../analysis/audio';
import type { Song } from '../song';
import { sumIn, type MixedStrip, type SectionSteps, type Steps } from './levels';
import { bandCount, bandEdgeHz } from './profile';

/** An issue, with how far past its threshold it is, in dB. A search for levels brings that to 0. */
export interface Imbalance {
  issue: SongIssue;
  excessDb: number;
}

/** A track is buried this far under the rest, or under `exposedLu` if it has a band to itself. */
const [buriedLu, exposedLu] = [18, 30];
/** Two tracks mask each other if this share of their energy coincides, and their levels are this near. */
const [maskingOverlap, maskingDb] = [0.6, 5];

const meanSquare = ({ gains }: MixedStrip) => (gains[0] ** 2 + gains[1] ** 2) / 2;

/** The call that sets a track's level this much higher. */
function sayLevelCall(song: Song, track: string, byDb: number): string {
  const level = Math.min(24, round((song.tracks[track]?.mix.level ?? 0) + byDb));
  return `set_mix ${JSON.stringify({ track, level })}`;
}

/** How far a track lies under the rest while it plays: in loudness, and in the band where it does best. */
function measureDepth(track: MixedStrip, strips: MixedStrip[], { from, to }: Steps) {
  const audible = peakOf(track.power, from, to) / 30;
  const [own, rest] = [0, 1].map(() => new Float64Array(bandCount + 1)) as [
    Float64Array,
    Float64Array,
  ];
  for (const strip of strips) {
    const [sums, gain, { bands, steps }] = [
      strip === track ? own : rest,
      meanSquare(strip),
      strip.profile,
    ];
    for (let step = from; step < Math.min(to, steps); step++) {
      if (!(track.power[step]! > audible)) continue;
      sums[bandCount]! += strip.power[step]!;
      for (let band = 0; band < bandCount; band++)
        sums[band]! += gain * bands[step * bandCount + band]!;
    }
  }
  const strongest = peakOf(own, 0, bandCount);
  const depths = Array.from(own, (power, band) => powerToDb(rest[band]!) - powerToDb(power));
  const inOwnBands = depths.filter((_, band) => band < bandCount && own[band]! > strongest / 30);
  return { underLu: depths[bandCount]!, isExposed: inOwnBands.some((depth) => depth < 3) };
}

function findBuried(
  song: Song,
  track: MixedStrip,
  strips: MixedStrip[],
  sections: SectionSteps[],
  marginDb: number,
) {
  const total = sumIn(track.power, { from: 0, to: Infinity });
  const judged = sections
    // A tail that rings into a section is no part of it.
    .filter((section) => sumIn(track.power, section) > total / (10 * sections.length))
    .map((section) => {
      const { underLu, isExposed } = measureDepth(track, strips, section);
      return {
        section,
        underLu,
        excessDb: underLu + 3 * marginDb - (isExposed ? exposedLu : buriedLu),
      };
    });
  const buried = judged
    .filter(({ excessDb }) => excessDb > 0)
    .sort((a, b) => b.excessDb - a.excessDb);
  if (!buried[0]) return [];
  const { section, underLu, excessDb } = buried[0];
  const isEverywhere = buried.length === judged.length && judged.length > 1;
  const issue: SongIssue = {
    kind: 'too_quiet',
    severity: 'warning',
    message: `${track.name} is buried: ${round(underLu)} LU under the rest in ${section.name}${isEverywhere ? ', and wherever else it plays' : ''}.`,
    hint: `Raise it with ${sayLevelCall(song, track.name, underLu - 9)}, or lower what covers it.`,
    ...{ track: track.name, section: section.name, atMs: round(section.startMs) },
  };
  return { issue, excessDb };
}

const sayHz = (hz: number) =>
  hz < 1000 ? `${round(hz / 10) * 10} Hz` : `${round(hz / 1000, 1)} kHz`;

/** The share of two tracks' energy that falls in the same band at the same time, and the band with most of it. */
function measureOverlap(a: MixedStrip, b: MixedStrip, { from, to }: Steps) {
  const cells = { from: from * bandCount, to: to * bandCount };
  const [first, second] = [a.profile.bands, b.profile.bands];
  const [firstSum, secondSum] = [sumIn(first, cells), sumIn(second, cells)];
  const shared = new Float64Array(bandCount);
  for (let at = cells.from; at < Math.min(cells.to, first.length, second.length); at++)
    shared[at % bandCount]! += Math.min(first[at]! / firstSum, second[at]! / secondSum);
  const [left, right] = ([0, 1] as const).map((side) =>
    Math.min(...[a, b].map((it) => it.gains[side] ** 2 / meanSquare(it))),
  );
  const overlap = (shared.reduce((sum, it) => sum + it) * (left! + right!)) / 2;
  return { overlap, band: shared.indexOf(Math.max(...shared)) };
}

function findMasking(
  song: Song,
  a: MixedStrip,
  b: MixedStrip,
  sections: SectionSteps[],
  marginDb: number,
) {
  const found = sections.flatMap((section) => {
    const [first, second] = [sumIn(a.power, section), sumIn(b.power, section)];
    const apartDb = powerToDb(first) - powerToDb(second);
    const isHeard = (strip: MixedStrip, sum: number) =>
      sum > sumIn(strip.power, { from: 0, to: Infinity }) / (10 * sections.length);
    if (Math.abs(apartDb) >= maskingDb + marginDb || !isHeard(a, first) || !isHeard(b, second))
      return [];
    const measured = measureOverlap(a, b, section);
    return measured.overlap >= maskingOverlap ? { section, apartDb, ...measured } : [];
  });
  const [worst] = found.sort((x, y) => y.overlap - x.overlap);
  if (!worst) return [];
  const { section, apartDb, overlap, band } = worst;
  const [excessDb, lower] = [
    maskingDb + marginDb - Math.abs(apartDb),
    apartDb < 0 ? a.name : b.name,
  ];
  const hz = bandEdgeHz(band + 0.5);
  const issue: SongIssue = {
    kind: 'masking',
    severity: 'warning',
    message: `${a.name} and ${b.name} mask each other in ${section.name}: they are about as loud, and ${round(100 * overlap)}% of their energy coincides, most near ${sayHz(hz)}.`,
    hint: `Move one to another octave or rhythm, ${hz < 150 ? 'duck one under the kick' : 'pan them apart'}, or put one behind with ${sayLevelCall(song, lower, -excessDb - 2)}.`,
    ...{ track: lower, section: section.name, atMs: round(section.startMs) },
  };
  return { issue, excessDb };
}

/**
 * The buried tracks and the masking pairs of a mix, each once, in the section where it is worst.
 * A search gives a margin, so that it ends clear of the thresholds; a buried track gets three times that.
 */
export function judgeBalance(
  song: Song,
  strips: MixedStrip[],
  sections: SectionSteps[],
  marginDb = 0,
): Imbalance[] {
  const heard = strips.filter(({ muted }) => !muted);
  const tracks = heard.filter(
    ({ kind, power }) => kind === 'track' && power.some((it) => it > 1e-20),
  );
  return [
    ...tracks.flatMap((track) => findBuried(song, track, heard, sections, marginDb)),
    ...tracks.flatMap((a, at) =>
      tracks.slice(at + 1).flatMap((b) => findMasking(song, a, b, sections, marginDb)),
    ),
  ];
}
