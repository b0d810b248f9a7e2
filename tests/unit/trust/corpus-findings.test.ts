import { expect, test } from 'vitest';
import { outline } from '../../../shared/engine/compiler/syntax/outline';
import { compile } from '../../support/faust';
import { listenToCode, kindsOf } from '../measure/listen';

// What the standard library's own examples showed to be wrong.

test.each([
  'dx = library("dx7/dx7.lib"); process = dx.fdbkscalef2(hslider("a", 1, 0, 7, 1));',
  'import("all.lib"); process = osc(440);',
])('%s compiles', async (code) => {
  expect((await compile(code)).process.description.outputs).toBe(1);
});

test.each([
  ['a = os[SAFE=1; b=2;].phasor(1, 2); c = 3;', ['a', 'c']],
  ['a = os[SAFE=1; c = d[e=1;]; f = 3;', ['a', 'c', 'f']],
])('%s defines %j', (code, names) => {
  expect(outline(code).definitions.map(({ name }) => name)).toEqual(names);
});

test.each([
  ['process = os.osc(440) * 0.9 : co.limiter_lad_mono(0.01, 1, 0.01, 0.05, 0.2);', []],
  ['process = os.osc(440) * 0.9 : @(4800);', ['click']],
  ['process = os.osc(440) * 0.4 + 0.4 * os.osc(3000) * (ba.time == 1444);', ['click']],
  ['process = 0.1, -0.1;', ['dc_offset']],
  ['process = os.osc(440) * 0.2 <: +(0.2), 0.2 - _;', ['dc_offset', 'phase_cancellation']],
])('%s has the issues %j', async (code, kinds) => {
  expect(kindsOf(await listenToCode(code))).toEqual(kinds);
});
