import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { assemblyScript } from '../../scripts/assemblyscript';
import { compile } from '../support/faust';
import { test } from '../support/fixtures';
import { row } from './row';

const synth = `import("stdfaust.lib");
freq = hslider("freq", 220, 20, 2000, 0.01);
envelope = en.adsr(0.01, 0.2, 0.6, 0.3, 1);
process = os.sawtooth(freq) + os.sawtooth(freq * 1.005)
  : fi.resonlp(400 + 2000 * envelope, 2, 0.2) : ma.tanh * envelope <: _, _;`;

test('the cost of a distance', async () => {
  // The player's math is AssemblyScript, which only a build can import.
  const entry = fileURLToPath(new URL('./evaluation.ts', import.meta.url));
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [assemblyScript()],
    build: { lib: { entry, formats: ['es'] }, write: false, target: 'es2023' },
  });
  const source = `data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`;
  const { Target, planTake, noMedia, render } = await import(source);

  const program = await compile(synth);
  const play = (freq: number) => {
    const take = { sampleRate: 24_000, paramSetup: { freq } };
    const { plan } = planTake(program, take, { values: {}, voices: 0, durationMs: 1000 });
    return render({ program, plan, media: noMedia });
  };
  const target = new Target(play(330));
  await row('Rendering 1 s at 24 kHz and its distance to a recording', {
    ours: (round) => void target.distanceTo(play(200 + round)),
    baseline: (round) => void play(200 + round),
    against: "a small synth's bare render",
    goal: 4,
    rounds: 201,
  });
});
