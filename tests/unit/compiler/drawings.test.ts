import { readFileSync } from 'node:fs';
import { instance } from '@viz-js/viz';
import { describe, expect, test } from 'vitest';
import { opening } from '../../../app/ui/diagrams/camera';
import {
  bundleDiagrams,
  summarizeDiagrams,
} from '../../../shared/engine/compiler/drawings/diagrams';
import { compileService } from '../../support/faust';

const source = (code: string, files = {}) => ({
  filename: 'a.dsp',
  code: `import("stdfaust.lib");\n${code}`,
  files,
});
const graphsOf = async (code: string, files = {}) =>
  (await compileService.graphs(source(code, files))).process;
const linksIn = (svg: string) => [...svg.matchAll(/xlink:href="(.*?)"/g)].map(([, name]) => name);

async function laidOut(dot: string) {
  const { objects, edges = [] } = (await instance()).renderJSON(dot);
  const labels = objects.map(({ label }) => label.replaceAll('\\n', ' '));
  const arrows = edges.map(
    ({ tail, head, style }) => `${labels[tail]} ${style ? '⇢' : '→'} ${labels[head]}`,
  );
  return { labels: labels.toSorted(), arrows: arrows.sort() };
}

describe('block diagrams', () => {
  test('they link to each other, and a label stays text', async () => {
    const svgs = await compileService.diagrams(
      source('process = os.osc(hslider("<script>&\x01", 1, 0, 9, 1));'),
    );
    const all = Object.values(svgs).join('');
    expect(all).toContain('&lt;script&gt;&amp;');
    expect(all).not.toContain('\x01');
    expect(new Set(linksIn(all))).toEqual(new Set(Object.keys(svgs)));
    expect(Object.keys(await compileService.diagrams(source('process = _;')))).toEqual([
      'process.svg',
    ]);
  });

  test('effect has diagrams of its own, and an export holds just those that it links to', async () => {
    const svgs = await compileService.diagrams(
      source('process = os.osc(441); effect = *(os.osc(3)) : fi.lowpass(2, 777);'),
    );
    const [process, effect] = ['process.svg', 'effect.svg'].map((top) => bundleDiagrams(svgs, top));
    const pagesOf = (svg: string) => [...svg.matchAll(/<g id="(.*?)"/g)].map(([, id]) => id);
    for (const svg of [process, effect])
      expect(new Set(linksIn(svg))).toEqual(new Set(pagesOf(svg).map((id) => `#${id}`)));
    expect([...pagesOf(process), ...pagesOf(effect)].map((id) => `${id}.svg`).sort()).toEqual(
      Object.keys(svgs).sort(),
    );
    expect([process, effect].map((svg) => svg.includes('>lowpass<'))).toEqual([false, true]);
  });

  test("a reverb shows nothing of the compiler's insides, and has a short summary", async () => {
    const svgs = await compileService.diagrams(source('process = dm.zita_light : ma.tanh, _;'));
    const labels = Object.values(svgs).flatMap((svg) =>
      [...svg.matchAll(/>([^<>]*)<\/text/g)].map(([, text]) => text),
    );
    const insides = /\.\.\.|nil|0x|^\[\d|\df\b|e\+|fSampl|tanhf|Abstraction/;
    expect([...labels, ...Object.keys(svgs)].filter((text) => insides.test(text))).toEqual([]);
    expect(labels).toContain('vslider(Level, -6, -70, 40, 0.1)');
    expect(summarizeDiagrams(svgs, 'process.svg')).toMatch(
      /^zita_rev1_stereo.svg: .*zita_rev_fdn.svg/m,
    );
    expect(summarizeDiagrams(svgs, 'process.svg').length).toBeLessThan(6000);
  });
});

describe('graphs', () => {
  test('a feedback loop is closed, and a label stays whole', async () => {
    const { signals } = await graphsOf(
      'process = + ~ *(vgroup("g", hslider("ID_0 <a>/b; &[unit:Hz]", 0, 0, 1, 0.1)));',
    );
    const { labels, arrows } = await laidOut(signals);
    expect(labels).toEqual(
      ['*', '+', 'IN[0]', 'hslider("ID_0 <a>/b; &amp;",0,0,1,0.1)', 'OUT[0]', "x'"].sort(),
    );
    expect(arrows).toHaveLength(6);
    expect(arrows.filter((arrow) => arrow.includes('⇢'))).toEqual(["+ ⇢ x'"]);
  });

  test("the overview has the source's names, also those of a library of the user's", async () => {
    const files = { 'my.lib': 'drive(x) = x * x * 3;' };
    const code = `import("my.lib");
      order = 1 + 1; freqs = (100, 200);
      env = en.ar(0.01, 1, button("gate"));
      process = os.lf_saw(ba.take(order, freqs)) * env : drive : fi.lowpass(order, 900);`;
    const { overview, parts, summaries } = await graphsOf(code, files);
    expect((await laidOut(overview)).arrows).toEqual([
      'drive → fi.lowpass',
      'env en.ar “gate” → drive',
      'fi.lowpass → OUT[0]',
      'os.lf_saw → drive',
    ]);
    expect(summaries.signals).toContain('drive (my.lib:1) <- ');
    const drive = Object.values(parts).find(({ name }) => name === 'drive');
    expect((await laidOut(drive.dot)).labels).toEqual(expect.arrayContaining(['env', 'os.lf_saw']));
  });

  test('names leave lists and constants as they are', async () => {
    const { signals } = await graphsOf(
      'all = par(i, 3, i + 5); low = 0 - 1e30; process = ba.count(all) * _ : max(low);',
    );
    expect((await laidOut(signals)).labels).toEqual(['3*x', 'IN[0]', 'OUT[0]', 'max(-1e+30, x)']);
  });

  test('a function that is passed on without its arguments costs only some names', async () => {
    const { overview } = await graphsOf('lp = fi.lowpass; process = no.noise : lp(1, 500);');
    expect((await laidOut(overview)).arrows).toEqual(['no.noise → OUT[0]']);
  });

  test('each loop says what it computes, and effect is drawn too', async () => {
    const { process, effect } = await compileService.graphs(
      source('comb = + ~ *(0.5); late = sin : @(9); process = comb : late; effect = cos;'),
    );
    expect((await laidOut(process.tasks)).arrows).toEqual([
      'L0: comb feedback, 3 operations → L1: late delay line, 1 operation',
      'L1: late delay line, 1 operation → L2: OUT[0] output, 1 operation',
    ]);
    expect(effect.signals).toContain('cos(x)');
  });

  test('an echo has as many loops as Faust draws with `-vec -lv 1 -tg`', async () => {
    const code = readFileSync('public/examples/echo.dsp', 'utf8');
    const { process } = await compileService.graphs({ filename: 'a.dsp', code, files: {} });
    expect((await laidOut(process.tasks)).labels).toHaveLength(31);
  });

  test('a summary keeps to its budget, and says what it left out', async () => {
    const names = Array.from({ length: 200 }, (_, at) => `stage_${at}`);
    const { summaries } = await graphsOf(
      `${names.map((name, at) => `${name} = sin : @(${at + 1});`).join('')} process = ${names.join(':')};`,
    );
    for (const summary of Object.values(summaries)) {
      expect(summary.length).toBeLessThanOrEqual(6000);
      expect(summary).toMatch(/\d+ more names did not fit\.$/);
    }
  });

  test('wrong code cannot be drawn', async () => {
    await expect(compileService.graphs(source('process = ;'))).rejects.toMatchObject({
      code: 'compile_error',
      message: expect.stringContaining('a.dsp:2'),
    });
  });
});

test('a picture opens fitted if it can be read so, and else larger, where its labels are', () => {
  const frame = { width: 300, height: 200 };
  const small = { width: 200, height: 100, fontSize: 11, labels: [{ x: 100, y: 50 }] };
  expect(opening(small, frame, 1)).toEqual({ x: 50, y: 50, scale: 1 });
  const crowd = [0, 10, 20, 30].map((by) => ({ x: 3000 + by, y: 2000 }));
  const large = { width: 5000, height: 4000, fontSize: 11, labels: [{ x: 5, y: 5 }, ...crowd] };
  expect(opening(large, frame, 1)).toEqual({ x: 150 - 3000, y: 100 - 2000, scale: 1 });
});
