import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { buildPatch } from '../../shared/engine/measure/patch';
import { parseSong } from '../../shared/engine/song/parse';
import { createStereo, readAudio } from '../../shared/engine/song/render/audio';
import { brokenPatchFailure } from '../../shared/engine/song/render/plan';
import { SongRenderer } from '../../shared/engine/song/render/renderer';
import { renderApi } from '../../shared/engine/workers/render-api';
import { compileService } from './faust';

export const songFixture = readFileSync(
  join(import.meta.dirname, '../fixtures/formats/song-1.song'),
  'utf8',
);

export function songOf(text: string) {
  const parsed = parseSong(text, 'test.song');
  if (!parsed.ok) throw new Error(parsed.errors);
  return parsed.song;
}

const voice =
  'freq = nentry("freq", 440, 20, 20000, 1); gain = nentry("gain", 1, 0, 1, 0.01); gate = button("gate");';
const sine = 'sin(2 * 3.141592653589793 * ((+(freq / 48000) <: _ - floor) ~ _))';

/** Patches whose output is known without running them. None needs a library, so they compile at once. */
export const plainPatches = {
  /** The velocity, for as long as a note is held. */
  'gate.dsp': `${voice} process = gate * gain;`,
  /** The velocity, for one sample. */
  'click.dsp': `${voice} process = (gate > gate') * gain;`,
  'sine.dsp': `${voice} process = ${sine} * gate * gain * hslider("volume", 0.25, 0, 4, 0.01);`,
  'wide.dsp': `${voice} process = ${sine} * gate * 0.25 <: _, *(-1);`,
  'nan.dsp': `${voice} process = sqrt(0.5 - gate);`,
  'broken.dsp': 'process = nothing;',
  'tempo.dsp': 'process = hslider("bpm", 100, 20, 400, 1) / 1000;',
  'knob.dsp': 'process = hslider("knob[scale:log]", 0.5, 0.01, 1, 0.001);',
  'button.dsp': 'process = button("hit") <: _ > mem;',
  /** Wet, it delays by half a second. */
  'delay.dsp': 'mix = hslider("Mix", 0.3, 0, 1, 0.01); process = _ <: *(1 - mix) + @(24000) * mix;',
  'half.dsp': 'process = *(hslider("by", 0.5, 0, 1, 0.01));',
};

/** A renderer in this thread, with the count of the chains that it has played. */
export function openRenderer(patches: Record<string, string> = plainPatches, sounds = {}) {
  const played: string[] = [];
  const worker = {
    ...renderApi,
    playStrip(chain, id) {
      played.push(chain.stages[0].name);
      return renderApi.playStrip(chain, id);
    },
  };
  const workers = { run: async (task) => task(worker) };
  const renderer = new SongRenderer(workers);
  const files = {
    compiler: compileService,
    findSound: (name) => name,
    sounds: { named: async (name) => ({ sha1: name, sound: sounds[name] }) },
    async patch(filename) {
      const code = patches[filename];
      if (!code) throw new Failure('not_found', `There is no patch "${filename}".`, 'Add it.');
      const compiled = await compileService.compile({ filename, code, files: {} });
      if (!compiled.ok) throw brokenPatchFailure(filename, compiled);
      const settings = { values: {}, voices: null, presets: [] };
      return buildPatch({ filename, sha1: '' }, compiled.program, settings);
    },
  };
  const render = (song, options?) =>
    renderer.render(typeof song === 'string' ? songOf(song) : song, files, options);
  return { render, workers, played, files };
}

export function masterOf({ master, frames }) {
  const channels = createStereo(frames);
  readAudio(master, 0, channels);
  return channels;
}
