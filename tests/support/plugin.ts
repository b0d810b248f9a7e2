import { declaredVoices } from '../../shared/engine/player/controls';
import type { PluginParts } from '../../shared/engine/plugin/describe';
import { packPlugin } from '../../shared/engine/plugin/pack';
import { compile } from './faust';

/** Generates a plugin's sources in this process. */
export async function pack(code: string, parts: Partial<PluginParts> = {}) {
  const program = await compile(code);
  const defaults = { values: {}, presets: [], sounds: {}, soundsKey: '', earlierParameters: [] };
  const voices = declaredVoices(program);
  return { program, ...packPlugin({ name: 'Test', program, voices, ...defaults, ...parts }) };
}
