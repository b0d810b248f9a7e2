import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { assemblyScript } from '../../scripts/assemblyscript';
import { compile } from '../support/faust';
import { test } from '../support/fixtures';
import { row } from './row';

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));

const synth = (gate: string) => `freq = hslider("freq", 220, 20, 2000, 0.01);
  envelope = en.adsr(0.01, 0.2, 0.6, 0.3, ${gate});
  process = os.sawtooth(freq) + os.sawtooth(freq * 1.005)
    : fi.resonlp(400 + 2000 * envelope, 2, 0.2) : ma.tanh * envelope <: _, _;`;

const patches = [
  { name: 'a sine', code: 'process = os.osc(440);' },
  { name: 'a small synth', code: synth('1') },
  {
    name: 'a ladder filter',
    code: 'process = os.sawtooth(110) : ve.moogLadder(0.5 + 0.2 * os.osc(1), 5);',
    speedUp: 2.5,
  },
  { name: 'dm.zita_light', code: 'process = no.noise <: dm.zita_light;' },
  { name: 'a physical model', code: 'process = pm.violinModel(pm.f2l(440), 0.5, 0.1, 0.7);' },
  { name: '8 voices', code: synth('button("gate")'), voices: 8, speedUp: 2.5 },
];

/** The player as a script, so that it runs in the same page as the stock runtime. */
async function playerScript(): Promise<string> {
  const lib = { entry: pathOf('../../app/player/player.ts'), name: 'famulus', formats: ['iife'] };
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [assemblyScript()],
    build: { lib, write: false, target: 'es2023' },
  });
  return output[0].code;
}

/** In the page: compiles for both runtimes, and leaves a timed render for each, set-up included. */
async function prepare({ code, voices, wasm, description }) {
  const stock = await import('/dist/esm/index.js');
  const compiler = new stock.FaustCompiler(
    new stock.LibFaust(
      await stock.instantiateFaustModuleFromFile('/libfaust-wasm/libfaust-wasm.js'),
    ),
  );
  const generator = new (voices ? stock.FaustPolyDspGenerator : stock.FaustMonoDspGenerator)();
  await generator.compile(compiler, 'dsp', code, '-ftz 2');
  const process = { wasm, description, module: await WebAssembly.compile(wasm) };

  const [sampleRate, frames] = [48_000, 480_000];
  const notes = Array.from({ length: voices }, (_, i) => 48 + 3 * i);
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
  window.ours = timed(() => {
    const program = { precision: 'single', process, effect: null };
    const player = new window.famulus.Player(program, { sampleRate, voices });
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
  const content = await playerScript();

  for (const { name, code: body, voices = 0, speedUp = 1.5 } of patches) {
    const code = `import("stdfaust.lib");\n${body}`;
    const { wasm, description } = (await compile(code)).process;
    // The stock runtime takes a wasm memory for each render, so each patch gets a new page.
    await page.goto(sandbox.url);
    await page.addScriptTag({ content });
    await page.evaluate(prepare, { code, voices, wasm, description });
    await row(`A 10 s render of ${name}`, {
      ours: () => page.evaluate(() => window.ours()),
      baseline: () => page.evaluate(() => window.baseline()),
      against: 'stock faustwasm under OfflineAudioContext',
      goal: Number((1 / speedUp).toFixed(2)),
      rounds: 5,
    });
  }
});

test('a long render against a short one', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--no-auto-render']);
  await call('submit', { code: `import("stdfaust.lib");\n${synth('1')}` });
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
