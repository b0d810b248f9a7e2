import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  listControls,
  declaredVoices,
  listMeters,
  listSoundNames,
  buildUiTree,
} from '../../../shared/engine/player/controls';
import { parseMidi, parseSoundNames, parseStyle } from '../../../shared/engine/player/metadata';
import { resolveControl } from '../../../shared/engine/player/control-paths';
import { clamp, fromPosition, snap, toPosition } from '../../../shared/engine/player/scale';
import { patch } from './play';

const synth = `
  cutoff = hslider("h:filter/cutoff[unit:Hz][scale:log][tooltip:It's bright][midi:ctrl 74 2]", 900, 20, 9000, 1);
  wave = nentry("wave[style:menu{'Saw-ish':-1;'<b>Pulse':2.5;'Bruit é':7}]", 7, -1, 7, 1);
  process = hslider("freq", 440, 20, 2000, 1) + hslider("gain", 0.5, 0, 1, 0.01) + button("gate")
    + cutoff + wave + hgroup("secret[hidden:1]", checkbox("on")) : hbargraph("level", -60, 0);
  effect = *(hslider("gain[style:knob]", 1, 0, 2, 0.1));`;

describe('the controls of a program', async () => {
  const program = await patch(synth);
  const controls = listControls(program);
  const find = (path) => resolveControl(controls, path);

  test('have paths, roles and metadata', () => {
    expect(Object.fromEntries(controls.map(({ path, role }) => [path, role]))).toEqual({
      '/dsp/filter/cutoff': null,
      '/dsp/freq': 'freq',
      '/dsp/gain': 'gain',
      '/dsp/gate': 'gate',
      '/dsp/secret/on': null,
      '/dsp/wave': null,
      '/effect/dsp/gain': null,
    });
    expect(find('cutoff')).toMatchObject({
      ...{ init: 900, min: 20, max: 9000, step: 1, unit: 'Hz', scale: 'log', hidden: false },
      tooltip: "It's bright",
      midi: [{ type: 'ctrl', number: 74, channel: 2 }],
    });
    expect(find('on')).toMatchObject({ kind: 'checkbox', hidden: true, min: 0, max: 1 });
    expect(listMeters(program)).toMatchObject([{ path: '/dsp/level', min: -60, max: 0 }]);
    expect(JSON.stringify(buildUiTree(program))).toContain('"address":"/effect/dsp/gain"');
  });

  test('a menu keeps its labels and its uneven values', () => {
    expect(find('wave').style.options).toEqual([
      { label: 'Saw-ish', value: -1 },
      { label: '<b>Pulse', value: 2.5 },
      { label: 'Bruit é', value: 7 },
    ]);
    expect(snap(find('wave'), 2)).toBe(2.5);
  });

  test('a path is exact, or the unique end of one', () => {
    expect(find('/dsp/gain').part).toBe('process');
    expect(find('dsp/gain').part).toBe('process');
    expect(find('/filter/cutoff').label).toBe('cutoff');
    expect(() => find('gain')).toThrow('/dsp/gain, /effect/dsp/gain');
    expect(() => find('toff')).toThrow(expect.objectContaining({ code: 'not_found' }));
    expect(() => find('/dsp/Cutof')).toThrow('Nearest: /dsp/filter/cutoff');
  });

  test('values are clamped and snapped', () => {
    const gain = find('/dsp/gain');
    expect([999, -Infinity, NaN, 0.123].map((x) => clamp(gain, x))).toEqual([1, 0, 0.5, 0.123]);
    expect(snap(find('/effect/dsp/gain'), 0.29)).toBe(0.3);
  });
});

test.each([
  ['', 0],
  ['declare options "[midi:on][nvoices:8]";', 8],
  ['declare options "[midi:on]";\ndeclare options "[nvoices:12]";', 12],
  ['declare nvoices "4";', 4],
  ['declare nvoices "500";', 64],
  ['declare nvoices "many";', 0],
])('%j declares %i voices', async (declaration, voices) => {
  expect(declaredVoices(await patch(`${declaration}\nprocess = 0;`))).toBe(voices);
});

test.each([
  ['', 'SLIDER', 'effect'],
  ['declare name "Piano";', 'SLIDER', 'effect'],
  ['', 'hgroup("Amplifier", SLIDER)', 'Amplifier'],
])('with %j, the effect %s is shown as %s', async (name, effect, label) => {
  const slider = '*(hslider("drive", 1, 0, 9, 1))';
  const program = await patch(`${name} process = 1; effect = ${effect.replace('SLIDER', slider)};`);
  expect(buildUiTree(program).at(-1).label).toBe(label);
});

test('a soundfile names its sounds, or else its label does', async () => {
  const program = await patch(`process = (0, 0 : soundfile("s[url:{'a-1.wav';'b c.wav'}]", 1)),
    (0, 0 : soundfile("d.wav", 1));`);
  expect(listSoundNames(program).sort()).toEqual(['a-1.wav', 'b c.wav', 'd.wav']);
});

describe('scales', () => {
  test('log is geometric over a positive range', () => {
    expect(fromPosition({ min: 20, max: 20_000, step: 1, scale: 'log' }, 1 / 3)).toBeCloseTo(200);
  });

  test.each([
    ['log', 0, 1],
    ['log', -60, 6],
    ['exp', 1, 1000],
    ['exp', 0, 20_000],
    ['linear', -1, 1],
  ])('%s from %d to %d rises, is usable throughout, and inverts', (scale, min, max) => {
    const range = { min, max, step: 0, scale };
    const values = Array.from({ length: 101 }, (_, i) => fromPosition(range, i / 100));
    expect([values[0], values[100]]).toEqual([min, max]);
    values.slice(1).forEach((value, i) => {
      const share = (value - values[i]) / (max - min);
      expect(share).toBeGreaterThan(5e-5);
      expect(share).toBeLessThan(0.07);
      expect(toPosition(range, value)).toBeCloseTo((i + 1) / 100, 9);
    });
  });

  test('a range of no width has one value', () => {
    const range = { min: 3, max: 3, step: 1, scale: 'log' };
    expect([toPosition(range, 3), fromPosition(range, 0.5)]).toEqual([0, 3]);
  });
});

describe('widget metadata', () => {
  const pieces = [..."{}';:- \n", 'menu', 'radio', 'ctrl', 'key', 'pgm', '7', '999', '1e999', 'é'];
  const noise = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40 });

  test('any text gives something that a control can use', () => {
    const property = fc.property(fc.constantFrom('', 'menu{', 'ctrl '), noise, (start, rest) => {
      const text = start + rest;
      const { options = [{ value: 0 }] } = parseStyle(text);
      expect(options.length).toBeGreaterThan(0);
      expect(options.every(({ value }) => Number.isFinite(value))).toBe(true);
      const binding = parseMidi(text);
      expect(binding?.number ?? 0).toBeLessThan(128);
      expect(binding?.channel ?? 0).toBeLessThan(17);
      expect(parseSoundNames(text).join('').length).toBeLessThanOrEqual(text.length);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test.each(["'", "'a':", ' ', '{'])('half a megabyte of %j is read to its end', (piece) => {
    const text = piece.repeat(500_000 / piece.length);
    expect(parseStyle(`menu{${text}`)).toEqual({ type: 'default' });
    expect(parseMidi(`ctrl ${text}`)).toBeNull();
  });
});
