import { readFile } from 'node:fs/promises';
import { expect, test } from '../support/fixtures';

const voice = (envelope: string) => `import("stdfaust.lib");
declare options "[nvoices:4]";
gate = button("gate");
process = os.osc(hslider("freq", 440, 20, 4000, 0.01)) * ${envelope};
`;
const clicking = 'gate * 0.1';
const smooth = 'en.asr(0.01, 1, 0.2, gate) * 0.2';

const settledState = async ({ url }) => (await fetch(`${url}/api/state?settled=1`)).json();

test('an assistant hears a fault, mends it and checks a chord', async ({ assistant }) => {
  const { call, look, sandbox } = assistant;
  const { report } = await call('submit', { code: voice(clicking), listen: true });
  expect(report.summary).toMatch(/^Played C4 .* Fault: click\. The pitch is C4/);
  expect(report.issues).toMatchObject([{ kind: 'click', hint: expect.stringContaining('gate') }]);

  const edits = [{ find: clicking, replace: smooth }];
  const mended = (await call('edit_code', { edits, listen: true })).report;
  expect(mended).toMatchObject({ score: 100, issues: [] });
  expect(mended.changes).toMatch(/dB louder.*the click is gone/);

  const notes = [57, 60, 64].map((note) => ({ note, holdMs: 600 }));
  const { reply, pictures } = await look('listen', { notes });
  expect(reply).toMatchObject({ f0Hz: null, pitch: { kind: 'chord', notes: ['A3', 'C4', 'E4'] } });
  expect(pictures).toHaveLength(1);
  const served = await fetch(new URL(reply.url, sandbox.url));
  expect(Buffer.compare(Buffer.from(await served.arrayBuffer()), await readFile(reply.path))).toBe(
    0,
  );
  expect((await look('listen', { image: false })).pictures).toHaveLength(0);
});

test('a browser can show the picture', async ({ assistant: { call, look }, page }) => {
  await call('submit', { code: 'process = + ~ (@(9600) : *(0.5));' });
  const { reply, pictures } = await look('listen');
  expect(reply.summary).toMatch(/^Fed it the test phrase.* No faults\..* Its tail falls/);
  const size = await page.evaluate(async (bytes) => {
    const { width, height } = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    return [width, height];
  }, Array.from(pictures[0]));
  expect(size).toEqual([900, 500]);
});

test('the settled state has the verdict on the last of a burst of edits', async ({ assistant }) => {
  let last;
  for (const hz of [110, 220, 330]) {
    const code = `import("stdfaust.lib"); process = os.osc(${hz}) * 0.1;`;
    last = await assistant.call('submit', { code });
  }
  const { verdict } = await settledState(assistant.sandbox);
  expect(verdict).toMatchObject({
    sha1: last.sha1,
    version: last.version,
    f0Hz: 330,
    stale: false,
  });
  expect((await assistant.call('get_state')).verdict).toEqual(verdict);
  expect((await readFile(verdict.path)).length).toBeGreaterThan(2 * 96_000 * 4);
});

test('--no-auto-render leaves no verdict, and none due', async ({ sandbox }) => {
  const { call } = await sandbox.mcp(['--no-auto-render']);
  const { sha1 } = await call('submit', { code: voice(smooth) });
  expect(await settledState(sandbox)).toMatchObject({ sha1, verdict: null });
});
