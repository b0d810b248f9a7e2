import type { Playable } from '../../shared/engine/player/assemble';
import { listCredits } from '../../shared/engine/player/credits';

/** The credits of an export that holds no source, and the warning that the GPL then calls for. */
export function collectCredits(program: Playable): { text: string; warnings: string[] } {
  const { lines, copyleft } = listCredits(program);
  return {
    text: `==== The patch, and the Faust libraries that it uses ====\n\n${lines.map((line) => `${line}\n`).join('')}\n`,
    warnings:
      copyleft.length === 0
        ? []
        : [
            `The export holds code under the GPL: ${copyleft.join(', ')}. It holds no source, so publish that beside it.`,
          ],
  };
}
