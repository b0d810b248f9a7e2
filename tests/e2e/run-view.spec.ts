import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import wavefile from 'wavefile';
import { findAccessibilityFaults } from '../support/accessibility';
import type { Assistant } from '../support/assistant';
import { expect, test, untilConnected } from '../support/fixtures';
import { drag, everyWidget, pointOf } from '../support/panel';

/** Opens a patch in the Run view, and gives what the tests do to it. */
async function open({ page, call }: Assistant & { page: Page }, filename: string, code: string) {
  expect((await call('submit', { filename, code })).errors).toBeFalsy();
  await call('set_view', { view: 'run' });
  const view = page.locator('.run');
  const valueOf = async (label: string) =>
    Object.entries((await call('get_run_params')).params).find(([path]) =>
      path.endsWith(`/${label}`),
    )![1];
  return {
    view,
    valueOf,
    reads: (label: string) => expect.poll(() => valueOf(label)),
    steps: async () => (await call('get_history', { limit: 200 })).steps.length,
    slider: (name: string) => view.getByRole('slider', { name, exact: true }),
    button: (name: string) => view.getByRole('button', { name, exact: true }),
    tab: (name: string) => view.getByRole('tab', { name, exact: true }),
    reading: view.getByLabel('Scope reading'),
    async choose(menu: string, item: string) {
      await view.getByTitle(menu, { exact: true }).click();
      await view.getByRole('menu', { name: menu }).getByText(item, { exact: true }).click();
    },
  };
}

test('every widget answers the mouse and the keys, and shows what a tool does', async ({
  studio,
}) => {
  const { page, call } = studio;
  const { view, slider, button, tab, reads, valueOf, steps } = await open(
    studio,
    'a.dsp',
    everyWidget,
  );
  const depth = slider('Depth');

  await test.step("a tool's change is seen; hidden controls are not", async () => {
    await call('set_run_params', { params: { Cutoff: 2500, Bypass: 1, Ratio: 17 } });
    await expect(slider('Cutoff')).toHaveAttribute('aria-valuetext', '2500 Hz');
    await expect(view.getByRole('switch', { name: 'Bypass' })).toBeChecked();
    await expect(view.getByRole('combobox', { name: 'Ratio' })).toHaveValue('Far');
    await expect(view.getByTitle('Where it closes')).toBeVisible();
    await expect(view.getByText('Secret')).toHaveCount(0);
  });

  await test.step('one drag is one undo step; Shift is fine; a double click resets', async () => {
    const before = await steps();
    await drag(page, await pointOf(depth, 0.25), await pointOf(depth, 0.75));
    await reads('Depth').toBeCloseTo(0.75, 2);
    await expect.poll(steps).toBe(before + 1);
    await call('undo');
    await expect(depth).toHaveAttribute('aria-valuenow', '0.25');
    await page.keyboard.down('Shift');
    await drag(page, await pointOf(depth, 0.25), await pointOf(depth, 0.75));
    await page.keyboard.up('Shift');
    await reads('Depth').toBeCloseTo(0.3, 2);
    await expect.poll(steps).toBe(before + 1);
    await page.mouse.dblclick(...(await pointOf(depth, 0.9)));
    await reads('Depth').toBe(0.25);
    await call('undo');
    await reads('Depth').toBeCloseTo(0.3, 2);
    await page.mouse.click(...(await pointOf(depth, 0.9)));
    await expect.poll(steps).toBe(before + 2);
    await reads('Depth').toBeCloseTo(0.9, 1);
    await slider('Cutoff').dblclick();
    await reads('Cutoff').toBe(800);
    const [x, y] = await pointOf(slider('Pan'));
    await drag(page, [x, y], [x, y - 45]);
    await reads('Pan').toBe(0.5);
  });

  await test.step('typing and arrows', async () => {
    await slider('Cutoff').press('Enter');
    await page.keyboard.type('A3\n');
    await reads('Cutoff').toBe(220);
    await expect(slider('Cutoff')).toBeFocused();
    await page.keyboard.press('Enter');
    await page.keyboard.type('loud\n');
    await expect(view.getByLabel('Value of Cutoff')).toHaveAttribute('aria-invalid', 'true');
    await page.keyboard.press('Escape');
    await expect(view.getByLabel('Value of Cutoff')).toHaveValue('220 Hz');
    await slider('Level').press('PageUp');
    await reads('Level').toBe(0.6);
    await button('Raise Count').click();
    await reads('Count').toBe(5);
  });

  await test.step('log from 0 and exp over 1–1000 rise over their whole travel', async () => {
    for (const [name, min] of [
      ['Time', 0],
      ['Curve', 1],
    ] as const) {
      const seen: number[] = [];
      await slider(name).press('Home');
      await page.mouse.move(...(await pointOf(slider(name), 0.001)));
      await page.mouse.down();
      for (const share of [-0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1.02]) {
        await page.mouse.move(...(await pointOf(slider(name), share)));
        seen.push(Number(await slider(name).getAttribute('aria-valuenow')));
      }
      await page.mouse.up();
      expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
      expect([seen[0], seen.at(-1), await valueOf(name)]).toEqual([min, 1000, 1000]);
      expect(seen[3]! < 500).toBe(name === 'Time');
    }
  });

  await test.step('a menu with uneven values sets the exact one', async () => {
    await view.getByRole('combobox', { name: 'Ratio' }).selectOption('Fifth');
    await reads('Ratio').toBe(1.4983);
    await call('undo');
    await expect(view.getByRole('combobox', { name: 'Ratio' })).toHaveValue('Far');
  });

  await test.step('a button is down while held, and bargraphs follow the DSP', async () => {
    await button('Hit').hover();
    await page.mouse.down();
    await expect(view.getByRole('meter', { name: 'Lamp' })).toHaveAttribute('aria-valuenow', '1');
    await page.mouse.up();
    await expect(view.getByRole('meter', { name: 'Lamp' })).toHaveAttribute('aria-valuenow', '0');
    await expect(view.getByRole('meter', { name: 'Counted' })).toHaveText('5.00');
  });

  await test.step('radio buttons inside tabs at phone width', async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.getByRole('tab', { name: 'Run', exact: true }).last().click();
    await tab('Wave').click();
    await view.getByRole('radio', { name: 'Sawtooth up' }).check();
    await reads('Shape').toBe(2.5);
    const boxes = await view
      .getByRole('radio')
      .evaluateAll((radios) => radios.map((radio) => radio.getBoundingClientRect().toJSON()));
    expect(boxes).toHaveLength(5);
    for (const a of boxes) {
      expect(a.left >= 0 && a.right <= 360 && a.width > 24).toBe(true);
      const touching = boxes.filter(
        (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
      );
      expect(touching).toEqual([a]);
    }
  });

  await test.step('axe finds nothing serious', async () => {
    for (const [face, colorScheme] of [
      ['Controls', 'light'],
      ['Orbit', 'dark'],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await tab(face).click();
      expect(await findAccessibilityFaults(page, '.run')).toEqual([]);
    }
  });
});

test('Orbit, presets and Random; text stays text; a reload keeps it all', async ({ studio }) => {
  const { page, call } = studio;
  const [label, name] = [`<script>alert('x')<b>`, `"<img src=x onerror=alert(1)>' & co`];
  const code = `process = hslider("[1]a", 0, 0, 100, 1) + hslider("[2]b", 0, 0, 100, 1)
    + hslider("[3]${label}", 0, 0, 100, 1) : *(0.001);`;
  const { view, slider, button, tab, reads, valueOf, steps, choose } = await open(
    studio,
    'a.dsp',
    code,
  );
  await expect(view.getByText(label)).toBeVisible();
  await tab('Orbit').click();
  const centre = view.getByRole('button', { name: /^Centre/ });
  const places = () =>
    Promise.all(
      [centre, slider('a'), slider('b')].map(async (at) => (await pointOf(at)).map(Math.round)),
    );

  await drag(page, await pointOf(slider('a')), await pointOf(centre, 0.5, 0.3));
  await reads('a').toBe(100);
  await slider('b').click({ modifiers: ['Shift'] });
  await call('set_run_params', { params: { a: 50 } });
  await expect(slider('a')).toHaveAttribute('aria-valuenow', '50');
  const before = await steps();
  const [[x, y], [u, v]] = [await pointOf(centre), await pointOf(slider('b'))];
  await drag(page, [x, y], [(x + u) / 2, (y + v) / 2]);
  await expect.poll(steps).toBe(before + 1);
  const a = await valueOf('a');
  expect([a < 50, await valueOf('b')]).toEqual([true, 0]);

  await choose('Presets', 'Save preset…');
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.keyboard.press('Enter');
  await expect(button(`Preset: ${name}`)).toBeVisible();
  await expect(view.locator('script, img, b')).toHaveCount(0);

  const arranged = await places();
  await page.request.get(`${studio.sandbox.url}/api/state?settled=1`);
  await page.reload();
  await untilConnected(page);
  await expect.poll(places).toEqual(arranged);
  await expect(slider('b')).toHaveAttribute('data-out', 'true');
  expect(await call('get_run_params')).toMatchObject({ presets: [name], params: { '/dsp/a': a } });

  await view.getByLabel('Random amount').selectOption('1');
  await button('Random').click();
  await expect(button(`Preset: ${name} edited`)).toBeVisible();
  await call('set_view', { view: 'svg' });
  await expect(button('Random')).toBeHidden();
  await call('set_view', { view: 'run' });
  await expect(button(`Preset: ${name} edited`)).toBeVisible();
  await view.getByLabel('Glide to a preset').selectOption('Glide 0.1 s');
  await choose('Presets', name);
  await expect(button(`Preset: ${name}`)).toBeVisible();
  await reads('a').toBe(a);

  await call('save_preset', { name: 'Other', params: { a: 7 } });
  await choose('Presets', 'Save preset…');
  await page.getByRole('textbox', { name: 'Name' }).fill('Other');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'Replace the preset?' }).getByText('Cancel').click();
  await choose('Presets', 'Manage presets…');
  await page.getByRole('button', { name: 'Make “Other” the defaults' }).click();
  await expect(page.getByLabel('Faust code')).toContainText('"[1]a", 7, 0');
  await choose('Presets', 'Manage presets…');
  await page.getByRole('button', { name: `Delete “${name}”` }).click();
  await expect.poll(async () => (await call('get_run_params')).presets).toEqual(['Other']);
});

const organ = `declare options "[midi:on][nvoices:4]"; import("stdfaust.lib");
  level = hslider("level[midi:ctrl 7]", 0.5, 0, 1, 0.001) : hbargraph("heard", 0, 1);
  process = os.osc(hslider("freq", 440, 20, 8000, 0.01)) * hslider("gain", 1, 0, 1, 0.01)
    * button("gate") * level;`;

test('keys play notes, with the microphone and MIDI denied and never asked for', async ({
  studio,
}) => {
  const { page, call } = studio;
  await page.evaluate(() => {
    const asked: string[] = [];
    const deny = (what: string) => () => {
      asked.push(what);
      return Promise.reject(new DOMException('Permission denied', 'NotAllowedError'));
    };
    Object.assign(window, { asked });
    navigator.requestMIDIAccess = deny('midi');
    navigator.mediaDevices.getUserMedia = deny('microphone');
  });
  const asked = () => page.evaluate('asked');
  const { view, slider, button, reading, choose } = await open(studio, 'organ.dsp', organ);
  const held = view.getByRole('group', { name: 'Keyboard' }).getByRole('button', { pressed: true });
  await slider('level').focus();
  await expect(slider('freq')).toHaveCount(0);

  await page.keyboard.down('KeyH');
  await expect(reading).toHaveText('440.0 Hz · A4 +0¢ · −8.0 dB');
  // The octave moves under a held key, which must still end its own note.
  for (const key of ['KeyZ', 'KeyC', 'KeyC', 'KeyC', 'KeyC']) await page.keyboard.press(key);
  await page.keyboard.up('KeyH');
  await expect(held).toHaveCount(0);
  await page.keyboard.down('KeyH');
  await expect(reading).toHaveText('220.0 Hz · A3 +0¢ · −14.0 dB');
  await page.keyboard.up('KeyH');

  await button('C#4').hover();
  await page.mouse.down();
  await expect(reading).toContainText('277.2 Hz');
  await page.mouse.up();
  await call('midi_note_on', { note: 55 });
  await expect(held).toHaveAccessibleName('G3');
  await page.keyboard.press('Escape');
  await expect(held).toHaveCount(0);

  await view.getByLabel('Value of level').click();
  await page.keyboard.down('KeyA');
  await expect(view.getByLabel('Value of level')).toHaveValue('a');
  await expect(held).toHaveCount(0);
  await page.keyboard.up('KeyA');

  await page.getByRole('tab', { name: 'Diagram', exact: true }).click();
  await page.keyboard.down('KeyS');
  await page.getByRole('tab', { name: 'Run', exact: true }).last().click();
  await expect(held).toHaveAccessibleName('D3');
  await page.keyboard.up('KeyS');
  expect(await asked()).toEqual([]);

  await choose('MIDI input', 'All devices');
  await expect(button('MIDI: not allowed')).toBeVisible();
  await call('submit', { filename: 'wire.dsp', code: 'process = _;' });
  await choose('Input', 'Microphone');
  await expect(page.getByText(/allow.* microphone/i).first()).toBeVisible();
  expect(await asked()).toEqual(['midi', 'microphone']);
});

test('a MIDI CC moves the slider; the scope shows a sine; Record keeps it; NaN says so', async ({
  studio,
}) => {
  const { page, call } = studio;
  await page.evaluate(() => {
    const device = { id: 'one', name: 'Knob box', state: 'connected' };
    const requestMIDIAccess = async () => ({ inputs: new Map([[device.id, device]]) });
    Object.assign(window, { device });
    Object.assign(navigator, { requestMIDIAccess });
  });
  const code = `declare options "[midi:on]"; import("stdfaust.lib");
    level = hslider("level[midi:ctrl 7]", 1, 0, 1.27, 0.01) : hbargraph("heard", 0, 2);
    process = os.osc(1000) * level * sqrt(1 - 2 * checkbox("break")), os.osc(300) * 0.1;`;
  const { view, slider, tab, button, reading, reads, choose } = await open(studio, 'a.dsp', code);
  await choose('MIDI input', 'All devices');
  await expect(button('MIDI: Knob box')).toBeVisible();
  await call('run_audio', { state: 'on' });
  await page.evaluate('device.onmidimessage({ data: Uint8Array.of(0xb0, 7, 50) })');
  await expect(slider('level')).toHaveAttribute('aria-valuetext', '0.50');
  await expect(view.getByRole('meter')).toHaveAttribute('aria-valuetext', '0.50');
  await reads('level').toBeCloseTo(0.5);

  await expect(reading).toHaveText(/^1000(\.0)? Hz · B5 \+21¢ · −6\.0 dB$/);
  await view.getByLabel('Frequency axis').selectOption('Linear');
  const screen = view.getByRole('img');
  const nyquist = await page.evaluate(() => new AudioContext().sampleRate / 2);
  // The highest point that is drawn in the trace's colour lies at the sine's frequency.
  const drawnPeak = () =>
    screen.evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, width, height);
      const at = data.findIndex((red, i) => i % 4 === 0 && red > data[i + 2]! + 80);
      return ((at / 4) % width) / width;
    });
  await expect.poll(drawnPeak).toBeCloseTo(1000 / nyquist, 1.8);
  await view.getByLabel('Channel').selectOption('Right');
  await expect(reading).toHaveText('300.0 Hz · D4 +37¢ · −20.0 dB');
  await tab('Spectrogram').click();
  await expect(reading).toContainText('300.0 Hz · D4');
  await view.getByLabel('Channel').selectOption('Left');

  await view.getByRole('button', { name: /^Record/ }).click();
  await expect(view.getByRole('button', { name: /^Record 0:0[1-9]/ })).toBeVisible();
  const downloading = page.waitForEvent('download');
  await view.getByRole('button', { name: /^Record/ }).click();
  const file = await downloading;
  expect(file.suggestedFilename()).toBe('a-recording.wav');
  const wav = new wavefile.WaveFile(await readFile(await file.path()));
  const { sampleRate } = wav.fmt as { sampleRate: number };
  const left = (wav.getSamples() as unknown as Float64Array[])[0]!.slice(0, sampleRate);
  const rises = left.filter((sample, i) => sample >= 0 && left[i - 1]! < 0).length;
  expect(Math.abs(rises - 1000)).toBeLessThanOrEqual(1);
  expect(left.reduce((a, b) => Math.max(a, b))).toBeCloseTo(0.5, 2);

  await tab('Waveform').click();
  await view.getByLabel('Trigger mode').selectOption('Normal');
  await view.getByLabel('Threshold').fill('0.8');
  await page.keyboard.press('Enter');
  await expect(reading).toHaveText('Waiting for the trigger');
  await view.getByLabel('Threshold').fill('0');
  await page.keyboard.press('Enter');
  await view.getByLabel('Time across the screen').selectOption('2 ms');
  await button('Freeze').click();
  await view.getByRole('switch', { name: 'break' }).click();
  await expect(view.getByRole('alert')).toContainText(/Muted.*NaN/);
  // A quarter of a period after the crossing, the frozen sine is at its top.
  await page.mouse.move(...(await pointOf(screen, 0.1 + 0.25 / 2)));
  await expect(reading).toHaveText(/^0\.25 ms · .* · 0\.(49\d|500) · −6\.\d dB$/);
  await view.getByRole('switch', { name: 'break' }).click();
  await expect(view.getByRole('alert')).toHaveCount(0);

  await test.step('double precision plays live, and the meter falls in silence', async () => {
    const quiet = 'process = ((checkbox("mute") + 1 + 1e-10 : abs) % 2 - 1) * 5e9 : max(0);';
    await call('submit', { filename: 'b.dsp', code: quiet });
    await page.getByTitle('Voices', { exact: true }).click();
    await page.getByRole('menuitemradio', { name: 'Double precision' }).click();
    const meter = page.getByRole('meter', { name: 'Output level' });
    await expect(meter).toHaveAttribute('aria-valuenow', '-6');
    await view.getByRole('switch', { name: 'mute' }).click();
    await expect(meter).toHaveAttribute('aria-valuenow', '-60');
  });

  await test.step('a recording outlives a reload', async () => {
    await view.getByRole('button', { name: /^Record/ }).click();
    await expect(view.getByRole('button', { name: /^Record 0:0[1-9]/ })).toBeVisible();
    await page.reload();
    await expect(page.getByText(/kept among the sounds as recording-/)).toBeVisible();
    await expect(page.getByTitle(/^Hear recording-/)).toHaveCount(1);
  });
});
