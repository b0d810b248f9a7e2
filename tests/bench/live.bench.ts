import { test } from '../support/fixtures';
import { recorded, spectrum, spyOnAudio, submit } from '../support/live';
import { row } from './row';

/** A steady 0.25 under sixteen voices and a reverb, whose tables and delay lines are slow to set up. */
const heavy = (n: number) => `
  declare options "[nvoices:16]";
  process = os.osc(hslider("freq", 200, 20, 4000, 1)) * button("gate") / ${n + 2};
  effect = _ <: re.zita_rev1_stereo(40, 200, 6000, 3, 2, 48000) : +(0.25), +(0.25);`;

test('a swap while playing', async ({ sandbox, page }) => {
  sandbox.debug = false;
  await page.addInitScript(spyOnAudio);
  const client = { ...(await sandbox.mcp(['--tab', 'none', '--no-auto-render'])), sandbox };
  await test.expect.poll(() => sandbox.log).toContain('hosting at');
  await sandbox.open(page);
  let version = 0;
  const swap = () => submit(client, heavy(version++), 'heavy.dsp');
  const restart = async () => {
    await client.call('run_audio', { state: 'off' });
    await swap();
    await client.call('run_audio', { state: 'on' });
  };
  await restart();

  // The tap has no frames while audio is off, so the restart's silence is taken by the clock.
  await row('Silence across a swap of 16 voices and a reverb', {
    ours: async () => (await recorded(client, swap)).filter((sample) => sample < 0.24).length / 48,
    baseline: restart,
    against: 'stop, compile and start again',
    goal: 0,
    rounds: 5,
  });

  // The browser counts the time for which the speakers got no samples, and says so once a second.
  const starvedMs = async () => {
    for (let i = 0; i < 6; i++) await spectrum(client);
    return page.evaluate(() => spied.contexts[0].playbackStats.underrunDuration * 1000);
  };
  const starvedBySwap = (dropImages: boolean) => async () => {
    await page.evaluate((drop) => (spied.dropImages = drop), dropImages);
    const before = await starvedMs();
    await swap();
    return (await starvedMs()) - before;
  };
  await row('Speakers starved across that swap', {
    ours: starvedBySwap(false),
    baseline: starvedBySwap(true),
    against: 'building the player on the audio thread',
    goal: 0.25,
    rounds: 5,
  });
});
