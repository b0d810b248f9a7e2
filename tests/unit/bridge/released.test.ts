import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseFlags } from '../../../bridge/cli/flags';
import { listTools } from '../../../bridge/mcp/listing';
import { errorCodes } from '../../../shared/contract/errors';
import { contract } from '../../../shared/contract/protocol';

/** The commands, flags and error codes of release 0.1.0. Its schemas have lost their descriptions. */
const released = JSON.parse(
  readFileSync(new URL('../../fixtures/famulus-0.1.0-contract.json', import.meta.url), 'utf8'),
);

const choicesOf = (schema) =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ??
  [schema.type].flat().map((type) => ({ ...schema, type }));
const valuesOf = (schema) => ('const' in schema ? [schema.const] : schema.enum);
const lowerBounds = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const upperBounds = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

/** Each of the choices of `from` must find one in `to` for which `compare` names no fault. */
const eachChoice = (from, to, compare) =>
  choicesOf(from).flatMap((one) => {
    const faults = choicesOf(to).map((other) => compare(one, other));
    return faults.toSorted((a, b) => a.length - b.length)[0];
  });

const isTypeWithin = (narrow, wide) =>
  !wide.type || narrow.type === wide.type || (narrow.type === 'integer' && wide.type === 'number');

/** The faults that `compare` finds in the fields and items of a schema. */
function inParts(old, now, at, compare) {
  const fields = Object.entries(old.properties ?? {}).flatMap(([name, field]) => {
    const kept = now.properties?.[name];
    return kept ? compare(field, kept, `${at}.${name}`) : [`${at}.${name} is gone`];
  });
  const members = ['items', 'additionalProperties']
    .filter((key) => old[key] && now[key] !== undefined)
    .flatMap((key) => (now[key] ? compare(old[key], now[key], `${at}[]`) : [`${at}[] is gone`]));
  return [...fields, ...members];
}

/** What a released input allowed, and today's refuses. */
const refusals = (released, today, at) =>
  eachChoice(released, today, (old, now) => {
    if (!isTypeWithin(old, now)) return [`${at} takes no ${old.type}`];
    const values = valuesOf(now) ? (valuesOf(old) ?? ['any value']) : [];
    // No released pattern matches an empty string.
    const least = { minLength: old.pattern ? 1 : 0, ...old };
    const bounds = [
      ...lowerBounds.filter((key) => now[key] > (least[key] ?? -Infinity)),
      ...upperBounds.filter((key) => now[key] < (old[key] ?? Infinity)),
      ...(now.pattern && !old.pattern ? ['pattern'] : []),
    ];
    const isSameDefault = old.default === undefined || isDeepStrictEqual(now.default, old.default);
    const required = (now.required ?? []).filter((name) => !old.required?.includes(name));
    return [
      ...values.filter((value) => !valuesOf(now).includes(value)).map((v) => `${at} refuses ${v}`),
      ...bounds.map((key) => `${at} has a tighter ${key}`),
      ...required.map((name) => `${at}.${name} is required`),
      ...(isSameDefault ? [] : [`${at} has another default`]),
      ...inParts(old, now, at, refusals),
    ];
  });

/** What a released reply promised, and today's does not. A list of values may grow. */
const omissions = (released, today, at) => [
  ...eachChoice(today, released, (now, old) =>
    isTypeWithin(now, old) ? [] : [`${at} may be ${now.type}`],
  ),
  ...eachChoice(released, today, (old, now) => {
    if (old.type === 'null') return [];
    if (!isTypeWithin(now, old)) return [`${at} is no ${old.type}`];
    const optional = (old.required ?? []).filter((name) => !now.required?.includes(name));
    return [
      ...optional.map((name) => `${at}.${name} may be missing`),
      ...inParts(old, now, at, omissions),
    ];
  }),
];

/** Differences that only a call which 0.1.0 refused can meet. */
const harmless = {
  // A sound or a folder has no text.
  rename_file: ['reply.sha1 may be missing'],
};

const listing = new Map(listTools('full').map((tool) => [tool.name, tool]));

test.each(released.commands)('$name of 0.1.0 keeps its arguments and its reply', (old) => {
  const { input, output, pictures } = contract.get(old.name);
  expect([
    ...refusals(old.input, z.toJSONSchema(input, { io: 'input' }), 'argument'),
    ...omissions(old.output, z.toJSONSchema(output), 'reply'),
  ]).toEqual(harmless[old.name] ?? []);
  if (!old.listed) return;
  expect(refusals(old.input, listing.get(old.name).inputSchema, 'listed argument')).toEqual([]);
  // A tool that gained a picture would lose its structured content.
  expect(Boolean(pictures)).toBe(old.pictures);
});

test('the flags and the error codes of 0.1.0 stand', () => {
  for (const args of released.flags) expect(() => parseFlags(args), args[0]).not.toThrow();
  expect(errorCodes).toEqual(expect.arrayContaining(released.errorCodes));
});

test('the comparison notices each kind of break', () => {
  const schema = (shape) => z.toJSONSchema(z.object(shape));
  const old = schema({ a: z.enum(['x', 'y']), b: z.array(z.number()), c: z.string().optional() });
  const input = schema({ a: z.enum(['x']), b: z.array(z.number().max(1)), d: z.string() });
  expect(refusals(old, input, '')).toEqual([
    '.d is required',
    '.a refuses y',
    '.b[] has a tighter maximum',
    '.c is gone',
  ]);
  const reply = schema({ a: z.string().optional(), b: z.array(z.number()).nullable() });
  expect(omissions(old, reply, '')).toEqual(['.a may be missing', '.b may be null', '.c is gone']);
});
