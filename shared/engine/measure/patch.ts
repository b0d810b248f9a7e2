import type { Settings } from '../../contract/manifest';
import type { Params } from '../../contract/tools/fields';
import { sayList } from '../../contract/wording';
import { type Control, declaredVoices, listControls } from '../player/controls';
import type { Program } from '../player/program';
import { clamp } from '../player/scale';

/** A compiled version of a patch, with the settings that it had at that moment. */
export interface Patch {
  filename: string;
  sha1: string;
  program: Program;
  controls: Control[];
  /** The stored value of every control, else its default. */
  values: Params;
  /** The controls that somebody has set, be it back to their default. */
  storedPaths: string[];
  /** 0 is mono. */
  voices: number;
  presets: Settings['presets'];
}

/** A stored value gives way when the code changes its control's default. */
export function resolveStoredValues(controls: Control[], { values }: Settings): Params {
  return Object.fromEntries(
    controls.map((control) => {
      const stored = values[control.path];
      return [
        control.path,
        stored?.init === control.init ? clamp(control, stored.value) : control.init,
      ];
    }),
  );
}

/** Joins a compiled program with its patch's stored values, voices and presets. */
export function buildPatch(
  { filename, sha1 }: Pick<Patch, 'filename' | 'sha1'>,
  program: Program,
  settings: Settings,
): Patch {
  const controls = listControls(program);
  const values = resolveStoredValues(controls, settings);
  const storedPaths = controls.flatMap(({ path, init }) =>
    settings.values[path]?.init === init ? path : [],
  );
  const voices = settings.voices ?? declaredVoices(program);
  return {
    filename,
    sha1,
    program,
    controls,
    values,
    storedPaths,
    voices,
    presets: settings.presets,
  };
}

/** What the author of a patch that compiles should still know. */
export function describePatchProblems({ program, voices, controls }: Patch): string[] {
  const sensed = controls.filter(({ sensor }) => sensor).map(({ path }) => path);
  return [
    program.process.description.outputs === 0 &&
      'process has no outputs, so there is nothing to hear.',
    program.effect &&
      voices === 0 &&
      'effect is left out while the patch is mono. To give it voices: declare options "[nvoices:8]";',
    sensed.length > 0 &&
      `Motion sensors are not read, so [acc:…] and [gyr:…] do nothing in ${sayList(sensed, 6)}.`,
  ].filter((warning) => typeof warning === 'string');
}
