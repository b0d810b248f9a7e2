import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/setup.js';
import { measureFirstScript, releasedBytes } from '../support/first-script';
import { test } from '../support/fixtures';
import { button } from '../support/studio';
import { row } from './row';

const assets = join(root, 'dist/app/assets');
const assetNamed = (start: string) => readdirSync(assets).find((name) => name.startsWith(start));

test('the script before the editor', async () => {
  await row('Gzipped script before the editor takes keys', {
    ours: () => measureFirstScript(join(root, 'dist/app')).gzippedBytes / 1000,
    baseline: () => releasedBytes / 1000,
    against: '21e05af',
    unit: 'KB',
    goal: 1,
    rounds: 1,
  });
});

/** In a bare page: fetches the compiler, starts it in its worker, and compiles `process = _;`. */
async function bootCompiler({ folder, script }) {
  const started = performance.now();
  const worker = new Worker(script, { type: 'module' });
  const bytesOf = async (name) => (await fetch(`${folder}/${name}`)).arrayBuffer();
  const parts = await Promise.all([
    bytesOf('libfaust-wasm.wasm').then((bytes) => WebAssembly.compile(bytes)),
    bytesOf('libfaust-wasm.data'),
  ]);
  const values = [`${location.origin}${folder}/libfaust-wasm.js`, ...parts];
  // This is how comlink spells a call.
  const argumentList = values.map((value) => ({ type: 'RAW', value }));
  worker.postMessage({ id: 'boot', type: 'APPLY', path: ['boot'], argumentList });
  const reply = await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  if (reply.type !== 'RAW') throw new Error(`The compiler did not boot: ${JSON.stringify(reply)}`);
  return performance.now() - started;
}

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('a warm start', async ({ sandbox, page }) => {
    sandbox.debug = false;
    await sandbox.serve(['--tab', 'none']);
    await page.addInitScript(() => {
      window.compiledAt = new Promise((resolve) => {
        const look = () =>
          document.querySelector('.editor-check.compiles') && resolve(performance.now());
        new MutationObserver(look).observe(document, {
          subtree: true,
          childList: true,
          attributeFilter: ['class'],
        });
      });
    });
    await page.goto(sandbox.url);
    await button(page, 'Works offline').waitFor();
    const bare = () => page.goto(`${sandbox.url}/api/hello`);
    const files = {
      folder: `/assets/${assetNamed('faust-')}`,
      script: `/assets/${assetNamed('compile.worker-')}`,
    };
    await bare();
    await row('A warm start, from navigation to the first patch compiled', {
      ours: () => page.goto(sandbox.url).then(() => page.evaluate(() => window.compiledAt)),
      baseline: () => page.evaluate(bootCompiler, files),
      against: "the compiler's own boot, in a bare page",
      between: bare,
      goal: 2,
      rounds: 5,
    });
  });
});
