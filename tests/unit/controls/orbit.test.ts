import { beforeAll, describe, expect, test } from 'vitest';
import { listControls, type Control } from '../../../shared/engine/player/controls';
import {
  distance,
  defaultOrbit,
  placeDot,
  valueAt,
  withDot,
} from '../../../app/ui/controls/orbit/geometry';
import type { OrbitLayout } from '../../../shared/contract/tools/orbit';
import { openApp } from '../../support/app';
import { compile } from '../../support/faust';

const code = `process = hslider("[1]mix", 0, 0, 10, 0.1), hslider("[2]hz[scale:log]", 100, 100, 10000, 1),
  checkbox("[3]on");`;
const orbit: OrbitLayout = { centre: [0, 0], radius: 0.9, dots: {}, out: [] };

describe('geometry', () => {
  let mix: Control, hz: Control, on: Control;
  beforeAll(async () => {
    [mix, hz, on] = listControls(await compile(code)) as [Control, Control, Control];
  });

  test('the inner disc is the maximum, the ring the minimum, and between is the own scale', () => {
    const along = (control: Control) =>
      [0, 0.1, 0.5, 0.9, 1].map((y) => valueAt(orbit, control, [0, y]));
    expect(along(mix)).toEqual([10, 10, 5, 0, 0]);
    expect(along(hz)).toEqual([10_000, 10_000, 1000, 100, 100]);
    expect(valueAt(orbit, mix, [0.3, -0.4])).toBe(5);
    expect([0.49, 0.51].map((x) => valueAt(orbit, on, [x, 0]))).toEqual([1, 0]);
  });

  test('a dot stays while it means its value, and slides along its ray when that changes', () => {
    const left: OrbitLayout = { ...orbit, dots: { [mix.path]: [0.6, 0.8] } };
    expect(placeDot(left, mix, 0, 0)).toEqual([0.6, 0.8]);
    expect(placeDot(left, mix, 5, 0)).toEqual([expect.closeTo(0.3), expect.closeTo(0.4)]);
    expect(placeDot({ ...left, out: [mix.path] }, mix, 5, 0)).toEqual([0.6, 0.8]);
  });

  test('a dot that is dropped on the inner disc rests at its rim, at the maximum', () => {
    const dropped = withDot(orbit, hz.path, [0, 0.01]);
    expect(valueAt(dropped, hz, dropped.dots[hz.path]!)).toBe(10_000);
    expect(placeDot(dropped, hz, 10_000, 0)).toEqual([expect.closeTo(0), expect.closeTo(0.1)]);
  });

  test('new dots go clockwise from the top', () => {
    expect(placeDot(orbit, mix, 5, 0)).toEqual([expect.closeTo(0), expect.closeTo(-0.5)]);
    expect(placeDot(orbit, mix, 5, 0.25)).toEqual([expect.closeTo(0.5), expect.closeTo(0)]);
  });

  test('with the centre in a corner, a dot turns to stay in the field and keeps its value', () => {
    const cornered: OrbitLayout = { ...orbit, centre: [0.95, -0.95] };
    for (const share of [0, 0.2, 0.4, 0.6, 0.8]) {
      const point = placeDot(cornered, mix, 2.5, share);
      expect(Math.max(...point.map(Math.abs))).toBeLessThanOrEqual(1);
      expect(distance(point, cornered.centre)).toBeCloseTo(0.7);
    }
  });
});

test('positions raise no version and make no step; they follow a rename, and outlast a delete until the name is reused', async () => {
  const { call, store } = await openApp();
  const stored = () => Object.fromEntries(store.workspace.orbits);
  await call('submit', { code, filename: 'a.dsp' });
  const { version, workspace } = store.get();
  await call('arrange_orbit', { filename: 'a.dsp', orbit });
  expect([store.get().version, store.workspace.head.step]).toEqual([version, workspace.head.step]);

  await call('rename_file', { filename: 'a.dsp', to: 'b.dsp' });
  expect(stored()).toEqual({ 'b.dsp': orbit });
  await call('arrange_orbit', { filename: 'b.dsp', orbit: defaultOrbit });
  await call('undo', {});
  expect(stored()).toEqual({ 'a.dsp': defaultOrbit });
  await call('delete_file', { filename: 'a.dsp' });
  await expect(call('arrange_orbit', { filename: 'a.dsp', orbit })).rejects.toMatchObject({
    code: 'not_found',
  });
  expect(stored()).toEqual({ 'a.dsp': defaultOrbit });
  await call('submit', { code, filename: 'a.dsp' });
  expect(stored()).toEqual({});
});
