import { z } from 'zod';
import { Failure } from './errors';
import { limits } from './limits';
import { params } from './tools/fields';

/** A patch's values, voices and presets, as every format holds them. */
export const settingsSchema = z.object({
  values: z.record(z.string(), z.object({ value: z.number(), init: z.number() })),
  voices: z.int().min(0).max(limits.voices).nullable(),
  presets: z.array(z.object({ name: z.string(), params })).default([]),
});

export type Settings = z.output<typeof settingsSchema>;

/** The check for lists in which a name must mean one thing. */
export const distinct = (names: string[]): boolean => new Set(names).size === names.length;

export interface Format<Schema extends z.ZodType> {
  /** The `type` field that marks it. */
  type: string;
  /** The newest `version` that this release reads, and the one that it writes. */
  version: number;
  schema: Schema;
  /** Brings the content of an earlier version up to date. */
  upgrade?: (content: z.output<Schema>) => z.output<Schema>;
}

/** The failure for a file or a link that cannot be read. */
export function damaged(what: string, why: string): Failure {
  return new Failure(
    'invalid_args',
    `${what} is damaged or cut off: ${why}. Nothing was changed.`,
    'Get it again from where it came, and check that all of it is copied.',
  );
}

/** The failure for a format that is newer than this release knows. */
export function fromLaterRelease(
  what: string,
  version: number,
  known: number,
  maker = 'Famulus',
): Failure {
  return new Failure(
    'contract_mismatch',
    `${what} was made by a newer ${maker} (format ${version}; this one reads up to ${known}). Nothing was changed.`,
    'Update Famulus, and open it again.',
  );
}

export function parseJson(what: string, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw damaged(what, 'its JSON does not parse');
  }
}

/** Validates a value, and names the first wrong field in its failure. */
export function parseAs<Schema extends z.ZodType>(
  what: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0] ?? { path: [], message: '' };
  throw damaged(
    what,
    `${path.join('.').slice(0, 80) || 'its content'} is wrong (${message.slice(0, 120)})`,
  );
}

/** The JSON of a manifest, marked with its format's type and version. */
export function writeManifest<Schema extends z.ZodType>(
  { type, version }: Format<Schema>,
  content: z.input<Schema>,
  indent = 0,
): string {
  return JSON.stringify({ type, version, ...(content as object) }, null, indent);
}

/** Reads what `writeManifest` wrote. `what` names the thing in messages. */
export function readManifest<Schema extends z.ZodType>(
  format: Format<Schema>,
  what: string,
  json: string,
): z.output<Schema> {
  const value = parseJson(what, json);
  const { version } = parseAs(
    what,
    z.object({ type: z.literal(format.type), version: z.int().min(1) }),
    value,
  );
  if (version > format.version) throw fromLaterRelease(what, version, format.version);
  const content = parseAs(what, format.schema, value);
  return version < format.version && format.upgrade ? format.upgrade(content) : content;
}
