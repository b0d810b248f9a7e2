// How arguments and flags that are wrong are put into words.
import type { z } from 'zod';
import { Failure } from './errors';
import { sayClauses } from './wording';

const issuesNamed = 5;

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const where = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const what = message
    .replace(/^Invalid input: /, '')
    .replace(/, received undefined$/, ', but it is missing');
  return path.length > 0 ? `${where.join('').slice(1)}: ${what}` : what;
}

/** The first few faults that a schema found, as a sentence. */
export function describeInvalid({ issues }: z.ZodError): string {
  const described = issues.map((issue) => describeIssue(issue).slice(0, 1000));
  return `${sayClauses(described, issuesNamed)}.`;
}

/** A mistake on the command line. */
export class UsageError extends Failure {
  constructor(message: string) {
    super('invalid_args', message, 'See `famulus --help`.');
  }
}

/** The mistake of giving the flag `name` a value that it does not take. */
export const badValue = (name: string, given: string, wanted: string): UsageError =>
  new UsageError(`--${name} takes ${wanted}, not ${JSON.stringify(given)}.`);

const unitMs = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };

/** Milliseconds, from seconds (`1.5`) or from a duration as Go writes it (`500ms`, `1m30s`). */
export function parseDuration(name: string, given: string): number {
  const spelt = /^[\d.]+$/.test(given) ? `${given}s` : given;
  let ms = 0;
  const rest = spelt.replace(/([\d.]+)(ms|s|m|h)/g, (_, count, unit: keyof typeof unitMs) => {
    ms += Number(count) * unitMs[unit];
    return '';
  });
  if (rest === '' && ms > 0 && ms <= 24 * unitMs.h) return ms;
  throw badValue(name, given, 'a time such as 2.5, 500ms or 1m30s, up to 24h');
}
