import type { Params } from '../../shared/contract/tools/fields';
import type { TestSignal } from '../../shared/contract/tools/take';
import type { Precision } from '../../shared/engine/player/program';

/** The file that holds the `ExportedPatch`. */
export const patchFile = 'patch.json';

/** What an exported app reads to know its patch. Files are named from the app's folder. */
export interface ExportedPatch {
  format: 'famulus-web-app';
  version: 1;
  title: string;
  precision: Precision;
  /** 0 is mono. */
  voices: number;
  process: string;
  effect: string | null;
  values: Params;
  presets: readonly { name: string; params: Params }[];
  /** `name` is what the patch or the input calls it. */
  sounds: { name: string; file: string }[];
  /** What the patch's inputs are fed at first. */
  input: TestSignal | { type: 'sound'; name: string; levelDb?: number | undefined };
}

/** What the service worker keeps. An export writes it at the top of that script. */
export interface Release {
  /** Changes with any byte of any file. */
  id: string;
  files: string[];
}
