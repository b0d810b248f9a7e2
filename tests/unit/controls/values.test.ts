import { expect, test } from 'vitest';
import { isGroup, layOutPanel, type Item } from '../../../app/ui/controls/panel/layout';
import { formatValue, nudged, parseValue } from '../../../app/ui/controls/panel/values';
import { listControls } from '../../../shared/engine/player/controls';
import { compile } from '../../support/faust';

const controlOf = async (widget: string) => listControls(await compile(`process = ${widget};`))[0]!;
const cutoff = await controlOf('hslider("f[unit:Hz][scale:log]", 440, 20, 20000, 0.01)');
const decay = await controlOf('hslider("t[unit:s]", 1, -1, 10, 0.001)');
const count = await controlOf('nentry("n", 2, 1, 8, 1)');
const menu = await controlOf(`nentry("m[style:menu{'b':7.25;'a':0.5;'c':100}]", 0.5, 0, 100, 1)`);

test('a value shows the digits that matter, its unit, or its option', () => {
  expect([20.25, 440, 12_345.67].map((hz) => formatValue(cutoff, hz))).toEqual([
    '20.25 Hz',
    '440.0 Hz',
    '12346 Hz',
  ]);
  expect([0.002, -0.0001, NaN].map((s) => formatValue(decay, s))).toEqual([
    '0.002 s',
    '0.000 s',
    '–',
  ]);
  expect([formatValue(count, 3), formatValue(menu, 8)]).toEqual(['3', 'b']);
});

test.each([
  ['1.2k', cutoff, 1200],
  ['1,5 kHz', cutoff, 1500],
  [' 440.0 Hz ', cutoff, 440],
  ['A3', cutoff, 220],
  ['bb3', cutoff, 233.08],
  ['C#4', cutoff, 277.18],
  ['1e999', cutoff, 20_000],
  ['250 ms', decay, 0.25],
  ['−.5', decay, -0.5],
  ['2.6', count, 3],
  ['10,000', cutoff, 10_000],
  ['10.000', cutoff, 10_000],
  ['10 000 Hz', cutoff, 10_000],
  ['1,234.5', cutoff, 1234.5],
  ['1.234,5', cutoff, 1234.5],
  ['100.000', cutoff, 100],
  ['0,5', decay, 0.5],
  ['0,125', decay, 0.125],
  ['1,500', decay, 1.5],
  ['1,500 ms', decay, 1.5],
  ['1,2,3', decay, null],
  ['A3', decay, null],
  ['3 Hz', decay, null],
  ['', count, null],
  ['0x10', count, null],
])('typing %j', (text, control, value) => {
  expect(parseValue(control, text)).toBe(value);
});

test('a nudge goes a share of the travel, and at least a step or an option', () => {
  expect(nudged(cutoff, 200, 1 / 3)).toBe(2000);
  expect([nudged(count, 2, 0.001), nudged(count, 2, -0.01), nudged(count, 8, 0.1)]).toEqual([
    3, 1, 8,
  ]);
  expect([nudged(menu, 0.5, 0.01), nudged(menu, 100, -0.01), nudged(menu, 100, 1)]).toEqual([
    7.25, 7.25, 100,
  ]);
});

test('the layout leaves out what is hidden, what notes set, and groups that are then empty', async () => {
  const program =
    await compile(`process = vgroup("[1]note", button("gate") * nentry("freq", 1, 1, 9, 1))
    + hslider("[2]a[style:knob]", 0, 0, 1, 1) + vslider("[3]b", 0, 0, 1, 1) + hslider("[4]c", 0, 0, 1, 1)
    + hgroup("[5]secret[hidden:1]", checkbox("d"));`);
  const outline = (item: Item): unknown => (isGroup(item) ? item.items.map(outline) : item.label);
  expect(layOutPanel(program, 8).map(outline)).toEqual([[['a', 'b'], 'c']]);
  expect(layOutPanel(program, 0).map(outline)).toEqual([[['freq', 'gate'], ['a', 'b'], 'c']]);
});
