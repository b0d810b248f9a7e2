import type { Page } from '@playwright/test';
import { expect, test } from '../support/fixtures';
import { launchWith } from '../support/launch';
import { againstThrottling, openHiddenTab } from '../support/hidden-tab';
import {
  command,
  leftOf,
  pitches,
  pitchesOf,
  spectrum,
  spyOnAudio,
  submit,
  synth,
  toneWav,
} from '../support/live';

test.use({
  launchOptions: {
    ignoreDefaultArgs: againstThrottling,
    ...launchWith(
      '--autoplay-policy=document-user-activation-required',
      '--use-fake-device-for-media-stream',
    ),
  },
});

test.beforeEach(({ context }) => context.addInitScript(spyOnAudio));

test('audio is locked until the person clicks', async ({ sandbox, page }) => {
  const client = await sandbox.mcp(['--tab', 'none']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  // Whatever Playwright evaluates in a page counts as a gesture, so only the client looks.
  await page.goto(sandbox.url);
  await expect(() => submit(client, synth)).toPass();
  const locked = await client.fail('midi_note_on', { note: 69 });
  expect(locked.code).toBe('audio_locked');
  expect(locked.hint).toContain('click Play');
  expect((await client.call('get_state')).audio).toBe('off');

  await page.getByRole('button', { name: 'Play', exact: true }).first().click();
  await client.call('midi_note_on', { note: 69 });
  expect(await pitches(client)).toEqual([440]);
});

test('a hidden tab compiles, plays and gives its verdict', async ({ sandbox, browser }) => {
  const client = await sandbox.mcp(['--tab', 'none']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  const tab = await openHiddenTab(browser, sandbox.url);
  try {
    await expect(() => client.call('get_state')).toPass();
    test.skip((await tab.visibility()) !== 'hidden', 'This browser hides no tab.');
    const { sha1 } = await submit(client, synth);
    await client.call('midi_note_on', { note: 69 });
    expect(await pitches(client)).toEqual([440]);
    await client.call('run_audio', { state: 'off' });
    const verdict = async () => (await client.call('get_state')).verdict;
    await expect.poll(verdict).toMatchObject({ sha1, stale: false, f0Hz: 261.6 });
    expect(await tab.visibility()).toBe('hidden');
  } finally {
    await tab.close();
  }
});

test('devices are asked for only when chosen, and may be refused', async ({ studio }) => {
  const { page, call, fail } = studio;
  await test.step('the speakers are limited, and a synth asks for no device', async () => {
    await submit(studio, 'process = os.osc(440) * 4;');
    await call('run_audio', { state: 'on' });
    await page.evaluate(() => {
      spied.speakers = new AnalyserNode(spied.contexts[0]);
      spied.nodes[0].connect(spied.speakers);
    });
    expect((await spectrum(studio)).audioQuality.peakDbFSQ).toBe(12);
    const peak = await page.evaluate(() => {
      const samples = new Float32Array(2048);
      spied.speakers.getFloatTimeDomainData(samples);
      return Math.max(...samples.map(Math.abs));
    });
    expect(peak).toBeCloseTo(0.98, 2);
    expect(await page.evaluate(() => spied.asked)).toEqual([]);

    await page.context().grantPermissions([]);
    expect((await fail('set_input', { type: 'microphone' })).message).toContain('microphone');
    expect((await call('get_state')).input.type).toBe('silence');
    expect(await pitches(studio)).toEqual([440]);
  });

  await test.step('where MIDI is denied, the studio says so and the keys still play', async () => {
    await submit(studio, synth);
    await call('set_view', { view: 'run' });
    await page.getByTitle('MIDI input').click();
    await page.getByRole('menuitemradio', { name: 'All devices' }).click();
    await expect(page.getByRole('alert')).toContainText(/did not allow MIDI.*site's settings/);
    await expect(page.getByTitle('MIDI input')).toHaveText('MIDI: not allowed');
    expect(await page.evaluate(() => spied.asked)).toEqual(['microphone', 'midi']);

    await page.keyboard.down('h');
    await expect.poll(() => pitches(studio)).toEqual([440]);
    await page.keyboard.up('h');
  });

  await test.step('the microphone feeds the patch once it is chosen', async () => {
    await studio.page.context().grantPermissions(['microphone']);
    await submit(studio, 'process = abs : max ~ _ : >(0.01) : *(os.osc(1000) / 2);');
    await studio.call('run_audio', { state: 'on' });
    expect(await pitches(studio)).toEqual([]);
    await studio.call('set_input', { type: 'microphone' });
    await expect.poll(() => pitches(studio)).toEqual([1000]);
  });
});

test('one tab previews, plays as a render does, and takes a MIDI device', async ({ studio }) => {
  const { page, call } = studio;
  await test.step('a sound is previewed with audio off, and the context then sleeps', async () => {
    await submit(studio, synth);
    await command(studio, 'add_sound', { name: 'a.wav', bytes: toneWav(500).toString('base64') });
    await studio.call('run_audio', { state: 'on' });
    await studio.call('run_audio', { state: 'off' });
    await page.evaluate(() => {
      spied.peak = 0;
      spied.nodes[0].port.addEventListener('message', ({ data }) => {
        spied.peak = Math.max(spied.peak, data.levels?.[0] ?? 0);
      });
    });
    await page.getByTitle('Hear a.wav').click();
    await expect.poll(() => page.evaluate(() => spied.peak)).toBeCloseTo(0.5, 2);
    await expect.poll(() => page.evaluate(() => spied.contexts[0].state)).toBe('suspended');
    expect((await studio.call('get_state')).audio).toBe('off');
  });

  await test.step('the worklet and the worker give identical samples', async () => {
    await page.evaluate(() => (spied.keepLoads = true));
    await submit(
      studio,
      `declare options "[nvoices:4]";
    process = os.sawtooth(hslider("freq", 200, 20, 4000, 1)) + no.noise / 9
      : fi.resonlp(900 + 500 * os.osc(3), 4, 0.3) * en.adsr(0.01, 0.1, 0.5, 0.1, button("gate")) : ma.tanh;
    effect = re.mono_freeverb(0.8, 0.5, 0.3, 0);`,
    );
    await call('run_audio', { state: 'on' });
    await call('run_audio', { state: 'off' });
    const notes = [48, 55, 64].map((note, i) => ({ note, velocity: 0.7, holdMs: 101 + 70 * i }));
    const { path } = await call('render_audio', { detail: 'wav', durationMs: 512, notes });
    const worker = leftOf(path);

    const worklet = await page.evaluate(
      async ({ notes, frames }) => {
        const context = new OfflineAudioContext(2, frames, 48_000);
        await context.audioWorklet.addModule(spied.urls[0]);
        const options = { numberOfInputs: 2, outputChannelCount: [2] };
        const node = new AudioWorkletNode(context, 'famulus', options);
        node.connect(context.destination);
        const orders = notes.map(({ holdMs, ...note }) => ({
          type: 'event',
          event: { type: 'noteOn', ...note },
          holdFrames: holdMs * 48,
        }));
        const samples = [];
        await new Promise((resolve) => {
          node.port.onmessage = ({ data }) => {
            if (data.id === orders.length) void context.startRendering();
            if (data.type === 'report') samples.push(...data.channels[0]);
            if (samples.length === frames) resolve();
          };
          [spied.loads.at(-1), ...orders].forEach((order, id) =>
            node.port.postMessage({ ...order, id }),
          );
        });
        return samples;
      },
      { notes, frames: worker.length },
    );
    expect(Math.max(...worker)).toBeGreaterThan(0.1);
    expect(worklet.findIndex((sample, i) => sample !== worker[i])).toBe(-1);
  });

  await test.step("a device's controller moves the sound, the slider and the tools", async () => {
    // Test machines have no MIDI hardware.
    await page.evaluate(() => {
      spied.keyboard = { id: 'k', name: 'Keyboard', state: 'connected' };
      navigator.requestMIDIAccess = async () => ({ inputs: new Map([['k', spied.keyboard]]) });
    });
    await submit(studio, 'process = os.osc(hslider("hz[midi:ctrl 7]", 400, 100, 1370, 1)) / 4;');
    await call('set_view', { view: 'run' });
    await call('run_audio', { state: 'on' });
    const { devices } = await command(studio, 'set_midi_input', { device: 'all' });
    expect(devices).toEqual([{ id: 'k', name: 'Keyboard' }]);
    await page.evaluate(() => {
      for (let value = 40; value <= 90; value++)
        spied.keyboard.onmidimessage({ data: [176, 7, value] });
    });
    expect(await pitches(studio)).toEqual([1000]);
    expect((await call('get_run_params')).params).toEqual({ '/dsp/hz': 1000 });
    await expect(page.getByRole('slider', { name: 'hz' })).toHaveAttribute('aria-valuenow', '1000');
    await call('undo');
    expect(await pitches(studio)).toEqual([400]);
  });

  // After five minutes, a hidden tab's timers may fire only once a minute.
  await test.step('the live tools need no frames and no timers', async () => {
    await call('run_audio', { state: 'off' });
    await submit(studio, synth);
    await page.evaluate(() => {
      Object.defineProperty(document, 'visibilityState', { value: 'hidden' });
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
      window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
    });
    const { series } = await call('midi_note_pulse_and_get_spectrum', { note: 69 });
    expect([pitchesOf(series[0].summary), pitchesOf(series[4].summary)]).toEqual([[440], []]);
    await call('trigger_button', { path: '/dsp/gate' });
    await command(studio, 'move_params', { params: { freq: 300 } });
    const latest = async () => (await call('get_history')).steps[0].label;
    await expect.poll(latest).toBe('set freq to 300');
    await call('run_audio', { state: 'off' });
  });
});

test('over 50 recompiles, memory, level and processors stay flat', async ({ sandbox, page }) => {
  const client = await sandbox.mcp(['--tab', 'none', '--no-auto-render']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  await sandbox.open(page);
  const devtools = await page.context().newCDPSession(page);
  // Each version has a mebibyte of state, which a leak would keep.
  const recompile = async (from, to) => {
    for (let n = from; n < to; n++) {
      await client.call('submit', { code: `process = 0.25 + _@${200_000 + n};` });
    }
    await client.call('run_audio', { state: 'on' });
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
    return (usedSize + backingStorageSize) / 2 ** 20;
  };
  const before = await recompile(0, 1);
  expect((await recompile(1, 51)) - before).toBeLessThan(16);
  expect((await spectrum(client)).audioQuality.dcOffsetQ).toBe(250);
  expect(await page.evaluate(() => [spied.contexts.length, spied.nodes.length])).toEqual([1, 1]);
});

test.describe(() => {
  // The crash comes from a script of the test's own, which the app's policy would refuse.
  test.use({ bypassCSP: true });

  /** Makes the next calls of the real processor throw, through the clock that it reads. */
  const crash = (page: Page, times: number) =>
    page.evaluate(async (times) => {
      const script = `const { now } = Date;
      let left = ${times};
      Date.now = () => {
        if (--left === 0) Date.now = now;
        throw new Error('A crash.');
      };`;
      const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
      await spied.contexts[0].audioWorklet.addModule(url);
    }, times);

  test('a crashed processor is rebuilt, unless it keeps crashing', async ({ studio }) => {
    const { page, call } = studio;
    await submit(studio, 'process = _ + os.osc(hslider("hz", 400, 100, 2000, 1)) / 4;');
    await call('set_view', { view: 'run' });
    await call('set_input', { type: 'sine', hz: 300 });
    await call('set_run_param', { path: 'hz', value: 1000 });
    await call('run_audio', { state: 'on' });
    expect(await pitches(studio)).toEqual([300, 1000]);

    await crash(page, 1);
    await expect.poll(() => page.evaluate(() => spied.nodes.length)).toBe(2);
    expect(await pitches(studio)).toEqual([300, 1000]);
    await call('set_run_param', { path: 'hz', value: 1500 });
    expect(await pitches(studio)).toEqual([300, 1500]);

    await crash(page, 3);
    await expect(page.locator('.run-notice')).toContainText('kept crashing');
    expect((await call('get_state')).audio).toBe('off');
    await expect(() => call('run_audio', { state: 'on' })).toPass();
    await expect.poll(() => pitches(studio)).toEqual([300, 1500]);
    await expect(page.locator('.run-notice')).toHaveCount(0);
  });
});
