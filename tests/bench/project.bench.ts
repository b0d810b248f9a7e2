import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../support/fixtures';
import { row } from './row';

/** A folder of patches and libraries, four to one, whose texts no other round has. */
function plantProject(folder: string, count: number, round: number): string {
  for (const part of ['src', 'lib']) mkdirSync(join(folder, part), { recursive: true });
  for (let n = 0; n < count; n++) {
    const [name, code] =
      n % 5 === 0
        ? [`lib/${n}.lib`, `import("stdfaust.lib");\ntone(hz) = os.osc(hz) : fi.lowpass(2, 2000);`]
        : [
            `src/${n}.dsp`,
            `import("${n - (n % 5)}.lib");\nprocess = tone(${100 + n + round}) / 4;`,
          ];
    writeFileSync(join(folder, name), `// ${count} ${round} ${n}\n${code}\n`);
  }
  return folder;
}

test('a folder of 500 files against one of 50', async ({ assistant: { call, sandbox } }) => {
  const open = (count: number) => async (round: number) => {
    const path = plantProject(join(sandbox.dir, `${count}-${round}`), count, round);
    const started = performance.now();
    await call('load', { path });
    const ms = performance.now() - started;
    await call('undo');
    return ms;
  };
  await row('Load a folder of 500 files, up to a compiled patch', {
    baseline: open(50),
    ours: open(500),
    against: 'a folder of 50',
    goal: 10,
    rounds: 3,
  });
});
