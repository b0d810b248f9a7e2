import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { readDescription } from '../../shared/engine/player/description';
import { expect, test } from '../support/fixtures';
import { bareFaust } from './bare';
import { importEngine } from './engine';
import { patches } from './patches';
import { row } from './row';

const instruments = {
  'a small synth': patches.voices.code(),
  'bass.dsp': readFileSync('public/examples/bass.dsp', 'utf8'),
  'a clarinet model': 'import("stdfaust.lib"); process = pm.clarinet_ui_MIDI;',
};
const [from, to, sampleRate] = [36, 95, 48_000];

test('a scan of the keyboard', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--no-auto-render']);
  const [{ compile }, { Player, compileModule }] = await Promise.all([bareFaust(), importEngine()]);
  const cores = Math.min(availableParallelism(), 8);
  for (const [name, code] of Object.entries(instruments)) {
    await call('submit', { code, filename: `${name[2]}.dsp` });
    const { wasm } = compile(code, { ownMemory: false });
    const process = { wasm, description: readDescription(wasm), module: await compileModule(wasm) };
    const program = { precision: 'single', process, effect: null };
    const player = new Player(program, { sampleRate, voices: 0, offline: true });
    const outputs = Array.from({ length: player.outputs }, () => new Float32Array(3 * sampleRate));
    await row(`scan_notes of 60 notes of ${name}`, {
      async ours() {
        const { notes } = await call('scan_notes', { from, to, image: false });
        expect(notes).toHaveLength(60);
      },
      baseline() {
        const started = performance.now();
        for (let note = from; note <= to; note++) {
          player.reset();
          player.noteOn(note, 0.8);
          player.process([], outputs, 1.2 * sampleRate);
          player.noteOff(note);
          player.process([], outputs, 1.8 * sampleRate, 1.2 * sampleRate);
        }
        return (performance.now() - started) / cores;
      },
      against: `their bare renders in Node, over ${cores} cores`,
      goal: 1.5,
      rounds: 3,
    });
  }
});
