import { expect, test } from '../support/fixtures';

const tone = (hz: number) => `import("stdfaust.lib");\nprocess = os.osc(${hz}) * 0.1;\n`;

test('a call starts a headless tab, which answers', async ({ assistant: { call } }) => {
  const { sha1 } = await call('submit', { code: tone(440), filename: 'tone.dsp' });
  expect(await call('get_state')).toMatchObject({ sha1, tab: 'headless' });
});

test("the person's tab answers", async ({ studio: { call } }) => {
  const { sha1 } = await call('submit', { code: tone(220), filename: 'tone.dsp' });
  expect(await call('get_state')).toMatchObject({ sha1, tab: 'visible' });
});
