import { fileURLToPath } from 'node:url';
import { readDescription } from '../../shared/engine/player/description';
import { test } from '../support/fixtures';
import { bareFaust } from './bare';
import { engineScript } from './engine';
import { buildNative, hasNativeFaust } from './native';
import { chordOf, patches } from './patches';
import { row } from './row';

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));

/** In the page: compiles for both runtimes, and leaves a timed render for each, from Faust's wasm on. */
async function prepare({ code, notes, wasm, description }) {
  const voices = notes.length;
  const stock = await import('/dist/esm/index.js');
  const compiler = new stock.FaustCompiler(
    new stock.LibFaust(
      await stock.instantiateFaustModuleFromFile('/libfaust-wasm/libfaust-wasm.js'),
    ),
  );
  const generator = new (voices ? stock.FaustPolyDspGenerator : stock.FaustMonoDspGenerator)();
  await generator.compile(compiler, 'dsp', code, '-ftz 2');

  const [sampleRate, frames] = [48_000, 480_000];
  const timed = (render) => async () => {
    let started = performance.now();
    const pause = async () => {
      const from = performance.now();
      await new Promise((resolve) => setTimeout(resolve, 100));
      started += performance.now() - from;
    };
    const samples = await render(pause);
    const ms = performance.now() - started;
    if (!samples.subarray(-1000).some(Boolean)) throw new Error('Silence.');
    return ms;
  };
  window.baseline = timed(async (pause) => {
    const context = new OfflineAudioContext(description.outputs, frames, sampleRate);
    const node = await generator.createNode(context, ...(voices ? [voices] : []));
    for (const note of notes) node.keyOn(0, note, 100);
    // Its notes are messages with no answer, which rendering would overtake. The wait is not timed.
    if (voices) await pause();
    node.connect(context.destination);
    return (await context.startRendering()).getChannelData(0);
  });
  window.ours = timed(async () => {
    const process = { wasm, description, module: await window.famulus.compileModule(wasm) };
    const program = { precision: 'single', process, effect: null };
    const player = new window.famulus.Player(program, { sampleRate, voices, offline: true });
    const outputs = Array.from({ length: player.outputs }, () => new Float32Array(frames));
    for (const note of notes) player.noteOn(note, 100 / 127);
    player.process([], outputs, frames);
    player.dispose();
    return outputs[0];
  });
}

test('the player against the stock runtime', async ({ page, sandbox }) => {
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: '' });
    return route.fulfill({ path: pathOf(`../../node_modules/@grame/faustwasm${pathname}`) });
  });
  const content = await engineScript();
  const { compile } = await bareFaust();

  for (const [key, { name, voices, ...patch }] of Object.entries(patches)) {
    const [code, notes] = [patch.code(), chordOf(voices)];
    const speedUp = key === 'ladder' || key === 'voices' ? 2.5 : 1.5;
    const { wasm } = compile(code, { ownMemory: false });
    // The stock runtime takes a wasm memory for each render, so each patch gets a new page.
    await page.goto(sandbox.url);
    await page.addScriptTag({ content });
    await page.evaluate(prepare, { code, notes, wasm, description: readDescription(wasm) });
    await row(`A 10 s render of ${name}`, {
      ours: () => page.evaluate(() => window.ours()),
      baseline: () => page.evaluate(() => window.baseline()),
      against: 'stock faustwasm under OfflineAudioContext',
      goal: Number((1 / speedUp).toFixed(2)),
      rounds: 7,
    });
    for (const flags of hasNativeFaust ? [['-O3'], ['-O3', '-ffast-math']] : []) {
      await row(`A 10 s render of ${name}`, {
        ours: () => page.evaluate(() => window.ours()),
        baseline: buildNative(sandbox.dir, code, voices, { flags }),
        against: `the system's faust with g++ ${flags.join(' ')}`,
        goal: flags.length === 1 ? 1.6 : undefined,
        rounds: 7,
      });
    }
  }
});

test('a long render against a short one', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--no-auto-render']);
  await call('submit', { code: patches.synth.code() });
  const render = (durationMs) => async () => {
    await call('render_audio', { detail: 'wav', durationMs });
  };
  await row('A 120 s WAV, through MCP', {
    ours: render(120_000),
    baseline: render(12_000),
    against: 'a 12 s one',
    goal: 11,
    rounds: 3,
  });
});
