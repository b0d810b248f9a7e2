import { readFileSync } from 'node:fs';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import type { Assistant } from './assistant';
import { expect } from './fixtures';

type Caller = Pick<Assistant, 'call'>;

export const synth = `
freq = hslider("freq", 200, 20, 4000, 1);
process = os.osc(freq) * hslider("gain", 0.5, 0, 1, 0.01) * en.asr(0.002, 1, 0.005, button("gate"));`;

let patches = 0;

/** Submits a patch with the standard library; by default as a new file, with no stored values. */
export async function submit({ call }: Caller, code: string, filename = `live${++patches}.dsp`) {
  const reply = await call('submit', { code: `import("stdfaust.lib");\n${code}`, filename });
  expect(reply.errors).toBe('');
  return { ...reply, filename };
}

/** The frequencies within 20 dB of the loudest, to the nearest 10 Hz, lowest first. */
export const pitchesOf = ({ peaks }) =>
  peaks
    .filter(({ dbQ }) => dbQ > peaks[0].dbQ - 20)
    .map(({ hz }) => Math.round(hz / 10) * 10)
    .sort((a, b) => a - b);

export const spectrum = async ({ call }: Caller) => (await call('get_spectrum')).content;
export const pitches = async (client: Caller) => pitchesOf(await spectrum(client));

/** Runs any command over HTTP, those that MCP does not list too. */
export async function command({ sandbox }, cmd: string, args = {}) {
  const response = await fetch(`${sandbox.url}/api/command`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ cmd, ...args }),
  });
  const reply = await response.json();
  expect(response.ok, JSON.stringify(reply)).toBe(true);
  return reply;
}

/** A tenth of a second, which loops cleanly at any multiple of 10 Hz. */
export function toneWav(hz: number): Buffer {
  const samples = new Float32Array(4800).map(
    (_, i) => Math.sin((2 * Math.PI * hz * i) / 48_000) / 2,
  );
  return Buffer.from(encodeWav([samples], 48_000));
}

/** The first channel of a Float32 WAV that Famulus wrote. */
export function leftOf(path: string): Float32Array {
  const wav = readFileSync(path);
  const stride = wav.readUInt16LE(32);
  const start = wav.indexOf('data') + 8;
  return new Float32Array(wav.readUInt32LE(start - 4) / stride).map((_, i) =>
    wav.readFloatLE(start + i * stride),
  );
}

/** The left channel of what plays while an action runs. */
export async function recorded(client, action: () => Promise<unknown>): Promise<Float32Array> {
  // A recording starts with the frames that are on their way, which predate the last call.
  await spectrum(client);
  await command(client, 'record', { state: 'on' });
  await action();
  await spectrum(client);
  return leftOf((await command(client, 'record', { state: 'off', keep: true })).path);
}

/** An init script that keeps the app's audio objects, and what it sends its worklet, in `spied`. */
export function spyOnAudio() {
  if (!isSecureContext) return;
  const spied = (window.spied = { contexts: [], nodes: [], urls: [], loads: [], asked: [] });
  window.AudioContext = class extends AudioContext {
    constructor(options) {
      super(options);
      spied.contexts.push(this);
    }
  };
  window.AudioWorkletNode = class extends AudioWorkletNode {
    constructor(...args) {
      super(...args);
      spied.nodes.push(this);
    }
  };
  const before = (owner, name, spy) => {
    const original = owner[name];
    owner[name] = function (...args) {
      spy(...args);
      return original.apply(this, args);
    };
  };
  before(Worklet.prototype, 'addModule', (url) => spied.urls.push(url));
  before(MediaDevices.prototype, 'getUserMedia', () => spied.asked.push('microphone'));
  before(Navigator.prototype, 'requestMIDIAccess', () => spied.asked.push('midi'));
  before(MessagePort.prototype, 'postMessage', (order) => {
    if (spied.keepLoads && order?.load) spied.loads.push(structuredClone(order));
    if (spied.dropImages) delete order?.load?.setup.image;
  });
}
