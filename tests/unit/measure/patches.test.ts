import { expect, test } from 'vitest';
import * as heldOut from './held-out-patches';
import * as later from './later-patches';
import { kindsOf, listenToCode } from './listen';
import * as first from './patches';
import * as programs from './program-patches';

const faulty = { ...first.faulty, ...later.faulty, ...programs.faulty, ...heldOut.faulty };
const clean = { ...first.clean, ...later.clean, ...programs.clean, ...heldOut.clean };

test('at least 97% of the planted faults are named', async () => {
  const missed = [];
  for (const [name, [kind, code]] of Object.entries(faulty)) {
    const report = await listenToCode(code);
    if (!kindsOf(report).includes(kind)) missed.push(name);
    const has = (wanted) => report.issues.some(({ severity }) => severity === wanted);
    if (has('severe')) expect(report.score, name).toBeLessThanOrEqual(50);
    else if (has('warning')) expect([55, 70, 85], name).toContain(report.score);
    else expect(report.score, name).toBe(100);
  }
  console.info(`Missed ${missed.length} of ${Object.keys(faulty).length}:`, missed);
  expect(missed.length / Object.keys(faulty).length).toBeLessThanOrEqual(0.03);
}, 240_000);

test('at most 2% of the clean patches are blamed', async () => {
  const blamed = [];
  for (const [name, code] of Object.entries(clean)) {
    const report = await listenToCode(code);
    if (report.score < 100) blamed.push(`${name} (${kindsOf(report)})`);
  }
  console.info(`Blamed ${blamed.length} of ${Object.keys(clean).length}:`, blamed);
  expect(blamed.length / Object.keys(clean).length).toBeLessThanOrEqual(0.02);
}, 240_000);
