import type { DescribedProgram } from './controls';

/** What the patch and the library functions in it declare of their authors and terms. */
export function listCredits({ process, effect }: DescribedProgram): {
  lines: string[];
  /** The parts that are under the GPL, each with its licence. */
  copyleft: string[];
} {
  const declared = [process, effect]
    .flatMap((code) => code?.description.meta ?? [])
    .flatMap((entry) => Object.entries(entry))
    .filter(([key]) => /(^|[/:])(author|copyright|licen[cs]e)$/.test(key));
  const copyleft = declared
    .filter(([key, value]) => /licen[cs]e$/.test(key) && /\bA?GPL/.test(value))
    .map(([key, value]) => `${key.replace(/[/:]?licen[cs]e$/, '') || 'the patch'} (${value})`);
  return {
    lines: [...new Set(declared.map(([key, value]) => `${key}: ${value}`))],
    copyleft: [...new Set(copyleft)],
  };
}
