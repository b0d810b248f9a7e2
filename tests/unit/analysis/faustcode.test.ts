import { describe, expect, test } from 'vitest';
import { measureLevels } from '../../../shared/engine/analysis/audio';
import { audioMetrics } from '../../../shared/engine/analysis/metrics';
import { lightSummary } from '../../../shared/engine/analysis/spectrum';
import readings from '../../fixtures/analysis/faustcode-readings.json';
import { expectNear } from '../../support/near';
import { play } from '../player/play';

const tolerances = [
  [/f0Hz$/, () => 0.5],
  [/Hz$/, (wanted) => 0.01 * wanted],
  [/Ms$/, () => 6],
  [/flatness$/, (wanted) => 0.0001 + 0.02 * wanted],
  [/flatnessQ$/, () => 1],
  [/PerS$/, (wanted) => 0.02 * Math.abs(wanted)],
  [/./, () => 0.5],
];

/** Compares every number but the levels of −80 dB and under, and the paths that match `skip`. */
function expectAgreement(ours, theirs, skip, path = '') {
  if (skip.test(path)) return;
  if (typeof theirs === 'object') {
    for (const key in theirs) expectAgreement(ours[key], theirs[key], skip, `${path}.${key}`);
  } else if (typeof theirs === 'string') {
    expect(ours).toBe(theirs);
  } else if (/Db/.test(path) && Math.abs(theirs) >= 80) {
    expect.soft(Math.sign(theirs) * ours, path).toBeGreaterThan(79.5);
  } else {
    const [, tolerance] = tolerances.find(([name]) => name.test(path.replace(/\.\d+-\d+Hz$/, '')));
    expectNear(ours, theirs, tolerance(theirs), path);
  }
}

const exceptions = {
  // faustcode gives noise a pitch.
  noise: /f0Hz|harmonicsDb|hnrDb/,
  // These two are noise on a slope at the edge of their bands, where 0.1 Hz of f0 is worth 1 dB.
  perc: /harmonicsDb\.1[15]$/,
};

describe.each(readings)('$name', (reading) => {
  // faustcode holds an event back until the next block of 128 frames.
  const script = reading.args.script?.map((event) => ({
    ...event,
    atMs: (Math.ceil((event.atMs * 48) / 128) * 128) / 48,
  }));
  const render = () =>
    play(reading.code.replace('import("stdfaust.lib");', ''), { ...reading.args, script });

  test("has faustcode's metrics", async () => {
    const audio = await render();
    const { peakDbFS, rmsDbFS } = reading;
    expectAgreement(measureLevels(audio), { peakDbFS, rmsDbFS }, /^$./);
    expectAgreement(audioMetrics(audio), reading.metrics, exceptions[reading.name] ?? /^$./);
  });

  // Where a note is played, faustcode reads the silence after the note.
  if (script) return;
  test("has faustcode's spectrum", async () => {
    const ours = lightSummary(await render());
    // faustcode leaves four bands empty, gives peaks at their bins, blames saws and noise for
    // clicks, and takes the offset of one window for DC.
    expectAgreement(ours, reading.light, /bandsDbQ\.[1246]$|\.hz$|\.q$|click|dcOffset/);
    reading.light.peaks.forEach(({ hz }, index) => expectNear(ours.peaks[index].hz, hz, 12));
    expect(ours.audioQuality).toMatchObject({ clickCount: 0 });
  });
});
