import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../../scripts/setup.js';
import { readDescription } from '../../shared/engine/player/description';
import { test } from '../support/fixtures';
import { bareFaust } from './bare';
import { engineScript } from './engine';
import { familyMb } from './memory';
import { addRow } from './row';

const examples = join(root, 'public/examples');
const readExample = (name: string) => readFileSync(join(examples, name), 'utf8');
const cores = Math.min(8, availableParallelism());

/** An example's six tracks and two more, with its two buses and its limiter. All play all the time. */
const eightTracks = (bars: number) =>
  readExample('night-bus.song')
    .replace(
      'buses:',
      `  keys: { patch: epiano.dsp, play: chords, octave: 5, rhythm: x-----x-, mix: { level: -9 } }
  harp: { patch: harp.dsp, play: arpeggio, octave: 6, mix: { level: -9, pan: 0.4 } }
buses:`,
    )
    .replace(/^sections:.*/ms, `sections: [{ name: main, bars: ${bars} }]\n`);
const threeMinutes = Number(process.env.FAMULUS_BARS ?? 92);

/** In one of several pages: the milliseconds that its share of the patches spends in `compute`. */
async function timeBareDsp({ text, compiled, index, pages }) {
  const { buildPatch, compileModule, Dsp, parseSong, planSong, playChain } = window.famulus;
  const load = async (code) => code && { ...code, module: await compileModule(code.wasm) };
  const patch = async (filename) => {
    const [process, effect] = await Promise.all(compiled[filename].map(load));
    const program = { key: filename, precision: 'single', process, effect };
    return buildPatch({ filename }, program, { values: {}, voices: null, presets: [] });
  };
  const plan = await planSong(parseSong(text, '').song, { patch });
  const spent = { voices: 0, effects: 0 };
  const { compute } = Dsp.prototype;
  Dsp.prototype.compute = function (state, frames) {
    const started = performance.now();
    compute.call(this, state, frames);
    spent[this.inputs.length === 0 ? 'voices' : 'effects'] += performance.now() - started;
  };
  let fed;
  const isOwn = (_, at) => at % pages === index;
  for (const { chain } of plan.tracks.filter(isOwn)) fed = playChain(chain).audio;
  for (const { chain } of plan.buses.filter(isOwn)) playChain(chain, fed);
  return spent;
}

/** All cores are kept busy, as in a render, since a core may be slower while another works. */
async function measureBareDsp(browser, url: string, text: string) {
  const { compile } = await bareFaust();
  const toCode = (code) => {
    const { wasm } = compile(code, { ownMemory: false });
    return { wasm, description: readDescription(wasm) };
  };
  const compiled = [...new Set(text.match(/\w+\.dsp/g))].map((name) => {
    const code = readExample(name);
    const effect = code.replace(/^process\b/m, 'unused').replace(/^effect\b/m, 'process');
    return [name, [toCode(code), /^effect\b/m.test(code) ? toCode(effect) : null]];
  });
  const content = await engineScript();
  const pages = await Promise.all(Array.from({ length: cores }, () => browser.newPage()));
  for (const page of pages) {
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto(url);
    await page.addScriptTag({ content });
  }
  const job = { text, compiled: Object.fromEntries(compiled), pages: cores };
  const shares = await Promise.all(
    pages.map((page, index) => page.evaluate(timeBareDsp, { ...job, index })),
  );
  await Promise.all(pages.map((page) => page.close()));
  const sum = (kind) => shares.reduce((ms, share) => ms + share[kind], 0);
  return { voices: sum('voices'), effects: sum('effects') };
}

/** A headless tab, and the time of a call up to its verdict, with the master written to disk. */
async function openTab(sandbox) {
  sandbox.debug = false;
  const { call, pid } = await sandbox.mcp(['--no-auto-render']);
  const time = async (name, args) => {
    const started = performance.now();
    let { report } = await call(name, { ...args, listen: true });
    while (!report) ({ report } = await call('render_song', { image: false }));
    if (report.tracks.some(({ error }) => error)) throw new Error(report.summary);
    return performance.now() - started;
  };
  /** A song of one bar compiles the patches and starts the workers. */
  const warm = (code) => time('submit', { filename: 'a.song', code });
  return { call, pid, time, warm };
}

test('three minutes of eight tracks', async ({ sandbox, browser }) => {
  const { voices, effects } = await measureBareDsp(browser, sandbox.url, eightTracks(threeMinutes));
  const { pid, time, warm } = await openTab(sandbox);
  await warm(eightTracks(1));
  const idleMb = await familyMb(pid);
  let [peakMb, isDone] = [0, false];
  const watching = (async () => {
    for (; !isDone; await setTimeout(250))
      peakMb = Math.max(peakMb, (await familyMb(pid)) - idleMb);
  })();

  const render = (bars) => time('submit', { filename: 'a.song', code: eightTracks(bars) });
  const [quarter, quarterMb] = [await render(threeMinutes / 4), peakMb];
  const [whole, wholeMb] = [await render(threeMinutes), peakMb];
  const edits = {
    'a step of the kick, which three tracks duck under': await time('set_drum_step', {
      track: 'drums',
      step: 2,
    }),
    "the pad's part, which feeds a bus": await time('set_part', { track: 'pad', octave: 4 }),
    'a level': await time('set_mix', { track: 'bass', level: -1 }),
  };
  isDone = true;
  await watching;

  const bare = {
    baseline: (voices + effects) / cores,
    against: `its bare DSP over ${cores} cores`,
  };
  const ofWhole = { baseline: whole, against: 'the whole render', unit: 'ms' };
  const ofQuarter = { against: 'a quarter of the length', goal: 4 };
  addRow({
    name: 'The whole render, to its verdict and WAV',
    ours: whole,
    ...bare,
    goal: 1.5,
    unit: 'ms',
  });
  addRow({ name: "The voices' DSP in it, over the cores", ours: voices / cores, ...ofWhole });
  for (const [what, ours] of Object.entries(edits))
    addRow({ name: `An edit of ${what}`, ours, ...ofWhole, goal: 0.5 });
  addRow({ name: 'Its time', ours: whole, baseline: quarter, ...ofQuarter, unit: 'ms' });
  addRow({
    name: 'Its extra memory',
    ours: wholeMb,
    baseline: quarterMb,
    ...ofQuarter,
    unit: 'MB',
  });
  addRow({
    name: 'The extra memory of browser and bridge, through those edits',
    ...{ ours: peakMb, baseline: 1500, against: 'the budget', goal: 1, unit: 'MB' },
  });
});

test('the example songs', async ({ sandbox }) => {
  const { call, time, warm } = await openTab(sandbox);
  for (const name of readdirSync(examples).filter((it) => it.endsWith('.song'))) {
    const code = readExample(name);
    await warm(code.replace(/^sections:.*/ms, 'sections: [{ name: a, bars: 1 }]'));
    const ours = await time('submit', { filename: 'a.song', code });
    const { durationMs: baseline } = await call('render_song', { image: false });
    addRow({
      name: `A render of ${name}`,
      ours,
      baseline,
      against: 'its length',
      goal: 0.1,
      unit: 'ms',
    });
  }
});
