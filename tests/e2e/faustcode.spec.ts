import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from '../support/fixtures';
import { faustcode } from '../support/schemas';

const code = `import("stdfaust.lib");
process = os.osc(hslider("freq", 440, 20, 2000, 1)) * hslider("gain", 0.5, 0, 1, 0.01) * button("gate");`;

test("all 37 of faustcode's tools take its arguments, and reply to its schemas", async ({
  assistant: { call, client },
}) => {
  const ajv = new Ajv2020({ strict: false });
  const answered = new Set();
  /** `call` holds the reply to faustcode's schema; this holds the arguments to it. */
  const ask = (name, args = {}) => {
    const { inputSchema } = faustcode.tools.find((tool) => tool.name === name);
    expect(ajv.validate({ ...inputSchema, $defs: faustcode.$defs }, args), name).toBe(true);
    answered.add(name);
    return call(name, args);
  };

  await ask('get_onboarding_guide');
  await ask('search_faust_lib', { query: 'lowpass', limit: 3, module: 'filters' });
  await ask('get_faust_symbol', { symbol: 'os.osc' });
  await ask('list_faust_module', { module: 'no', limit: 5 });
  await ask('get_faust_examples', { symbolOrModule: 'fi.lowpass', limit: 1 });
  await ask('explain_faust_symbol_for_goal', { symbol: 'fi.lowpass', goal: 'soften a saw' });

  const { sha1 } = await ask('submit', { code, filename: 'tone.dsp', persistOnSuccessOnly: true });
  for (const name of ['get_errors', 'set_session']) await ask(name, { sha1 });
  await ask('set_session_order', { order: 'usage' });
  for (const name of [
    'list_sessions',
    'next_session',
    'get_state',
    'get_session',
    'prev_session',
    'get_session_order',
  ])
    await ask(name);
  for (const detail of ['light', 'metrics', 'wav']) {
    await ask('render_audio', { detail, durationMs: 100 });
    await ask('render_audio', {
      detail,
      durationMs: 100,
      channels: 1,
      polyVoices: 2,
      paramSetup: { '/dsp/gate': 1 },
    });
  }

  await ask('set_polyphony', { voices: 4 });
  await ask('run_transport', { action: 'start' });
  await ask('run_audio', { state: 'on' });
  const [gain, gate, capture] = [
    { path: '/dsp/gain', value: 0.3 },
    { path: '/dsp/gate' },
    { captureMs: 50 },
  ];
  const gestures = {
    set_run_param: gain,
    trigger_button: gate,
    midi_note_on: { note: 60 },
    midi_note_off: { note: 60 },
    midi_note_pulse: { note: 64 },
  };
  for (const [name, args] of Object.entries(gestures)) {
    await ask(name, args);
    expect((await ask(`${name}_and_get_spectrum`, { ...args, ...capture })).series).not.toEqual([]);
  }
  for (const name of ['get_polyphony', 'get_run_ui', 'get_run_params', 'get_spectrum'])
    await ask(name);

  const mimes = [];
  for (const view of faustcode.$defs.View.enum) {
    await ask('set_view', { view });
    mimes.push((await ask('get_view_content')).mime);
  }
  expect(mimes).toEqual([
    'text/plain',
    'image/svg+xml',
    'application/json',
    'text/vnd.graphviz',
    'text/vnd.graphviz',
  ]);
  await ask('delete_session', { sha1 });

  const names = faustcode.tools.map(({ name }) => name);
  expect(names).toHaveLength(37);
  expect([...answered].sort()).toEqual(names.toSorted());
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(names),
  );
});
