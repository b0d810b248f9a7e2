import type { Playable } from '../../shared/engine/player/assemble';

/** What the patch and the library functions in it declare of their authors and terms. */
export function collectCredits({ process, effect }: Playable): {
  text: string;
  warnings: string[];
} {
  const declared = [process, effect]
    .flatMap((code) => code?.description.meta ?? [])
    .flatMap((entry) => Object.entries(entry))
    .filter(([key]) => /(^|[/:])(author|copyright|licen[cs]e)$/.test(key));
  const lines = new Set(declared.map(([key, value]) => `${key}: ${value}\n`));
  const copyleft = declared
    .filter(([key, value]) => /licen[cs]e$/.test(key) && /\bA?GPL/.test(value))
    .map(([key, value]) => `${key.replace(/[/:]?licen[cs]e$/, '') || 'the patch'} (${value})`);
  return {
    text: `==== The patch, and the Faust libraries that it uses ====\n\n${[...lines].join('')}\n`,
    warnings:
      copyleft.length === 0
        ? []
        : [
            `The export holds code under the GPL: ${[...new Set(copyleft)].join(', ')}. It holds no source, so publish that beside it.`,
          ],
  };
}
