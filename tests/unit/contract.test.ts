import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listTools } from '../../bridge/mcp/listing';
import { instructions } from '../../shared/contract/instructions';
import { prompts } from '../../shared/contract/prompts';
import { tools } from '../../shared/contract/tools';
import { faustcode } from '../support/schemas';

/** Any value that one of faustcode's input schemas allows. */
function allowedBy(schema) {
  if (schema.$ref) return allowedBy(faustcode.$defs[schema.$ref.split('/').at(-1)]);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  const {
    minimum,
    exclusiveMinimum,
    maximum: max,
    additionalProperties: others,
    properties = {},
  } = schema;
  const fields = () =>
    Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, allowedBy(field)]));
  return {
    boolean: () => fc.boolean(),
    integer: () => fc.integer({ min: minimum, max }),
    number: () =>
      fc.double({
        min: minimum ?? exclusiveMinimum,
        minExcluded: exclusiveMinimum !== undefined,
        max,
        noNaN: true,
        noDefaultInfinity: true,
      }),
    string: () =>
      schema.pattern
        ? fc.stringMatching(new RegExp(schema.pattern))
        : fc.string({ minLength: schema.minLength }),
    array: () =>
      fc.array(allowedBy(schema.items), { minLength: schema.minItems, maxLength: schema.maxItems }),
    object: () =>
      others
        ? fc.dictionary(fc.string(), allowedBy(others))
        : fc.record(fields(), { requiredKeys: schema.required ?? [] }),
  }[schema.type]();
}

test.each(faustcode.tools)(
  "$name takes whatever faustcode's schema allows",
  ({ name, inputSchema }) => {
    const property = fc.property(allowedBy(inputSchema), (args) => {
      expect(tools[name].input.safeParse(args).error).toBeUndefined();
    });
    fc.assert(property, { seed: 37, numRuns: 100 });
  },
);

const briefs = Object.values(prompts).map(({ write }) => write({}));
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('the tools that an assistant is told of exist', () => {
  const descriptions = Object.values(tools).map(({ description }) => description);
  const told = [instructions, ...briefs, read('shared/contract/guide.ts'), ...descriptions].join(
    ' ',
  );
  const named = told.match(
    /(?<![.\w])(get|set|list|edit|save|measure|scan|cancel|midi|new|run|render|export|open|bake)_[a-z_]*[a-z]\b/g,
  );
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((name) => !(name in tools))).toEqual([]);
});

test('what a lean client is told names only tools that it has', () => {
  const lean = listTools('lean');
  expect(lean).toHaveLength(40);
  // A song's commands are functions of run_script, which describes them.
  const told = lean
    .filter(({ name }) => name !== 'run_script')
    .map((tool) => [tool.description, tool.inputSchema]);
  const words = JSON.stringify([instructions, briefs, told]).match(/\b[a-z]+(_[a-z]+)+\b/g);
  expect(words.length).toBeGreaterThan(50);
  expect(words.filter((word) => tools[word]?.listed)).toEqual([]);
});

test('the table of studio actions names every command that changes something', () => {
  const page = read('docs/guide/faustcode.md');
  const changing = Object.keys(tools).filter((name) => tools[name].access !== 'reads');
  const missing = changing.filter(
    (name) => !name.endsWith('_and_get_spectrum') && !page.includes(`\`${name}\``),
  );
  expect(missing).toEqual([]);
});
