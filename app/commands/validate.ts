import type { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import type { Tool } from '../../shared/contract/tools/tool';

const issuesNamed = 5;

function describe({ path, message }: z.core.$ZodIssue): string {
  const where = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const what = message
    .replace(/^Invalid input: /, '')
    .replace(/, received undefined$/, ', but it is missing');
  return path.length > 0 ? `${where.join('').slice(1)}: ${what}` : what;
}

/** The arguments with their defaults, or an `invalid_args` that shows a call that works. */
export function validate(name: string, { input, example }: Tool, args: unknown): unknown {
  const parsed = input.safeParse(args ?? {});
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const more = issues.length > issuesNamed ? `; and ${issues.length - issuesNamed} more` : '';
  const names = Object.keys(input.shape);
  throw new Failure(
    'invalid_args',
    `${issues.slice(0, issuesNamed).map(describe).join('; ').slice(0, 1000)}${more}.`,
    names.length === 0
      ? `${name} takes no arguments.`
      : `${name} takes ${names.join(', ')}. For example: ${JSON.stringify(example)}`,
  );
}
