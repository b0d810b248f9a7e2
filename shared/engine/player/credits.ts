import type { DescribedProgram } from './controls';
import { mitLicence, stkLicence } from './permissions';

/** What the patch and the library functions in it declare of their authors and terms. */
export function listCredits({ process, effect }: DescribedProgram): {
  /** The declarations, and then the text of each licence among them that asks to be passed on. */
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
  const licences = declared.filter(([key]) => /licen[cs]e$/.test(key)).map(([, value]) => value);
  const uses = (pattern: RegExp) => licences.some((licence) => pattern.test(licence));
  return {
    lines: [
      ...new Set(declared.map(([key, value]) => `${key}: ${value}`)),
      ...(uses(/\bMIT\b(?!-style)/) ? [`\nThe MIT licence\n\n${mitLicence}`] : []),
      ...(uses(/\bSTK\b/) ? [`\nThe STK 4.3 licence\n\n${stkLicence}`] : []),
    ],
    copyleft: [...new Set(copyleft)],
  };
}
