import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { listTools } from '../../../bridge/mcp/listing';
import { toolDocs } from '../../../scripts/tool-docs';
import { instructions } from '../../../shared/contract/instructions';
import { contract } from '../../../shared/contract/protocol';

const listing = listTools('full');

test('docs/reference/tools.md is what `npm run docs` makes', () => {
  const page = readFileSync(new URL('../../../docs/reference/tools.md', import.meta.url), 'utf8');
  expect(page === toolDocs(), 'It has drifted from the contract: run `npm run docs`.').toBe(true);
});

test('the listing keeps within what clients take', () => {
  // A model is shown no output schema.
  const shown = listing.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  expect(Buffer.byteLength(JSON.stringify(shown))).toBeLessThan(70_000);
  for (const text of [instructions, ...listing.map(({ description }) => description)]) {
    expect(Buffer.byteLength(text), text).toBeLessThanOrEqual(2_000);
  }
});

test.each(listing)('$name has plain 2020-12 schemas, which its example fits', (tool) => {
  const ajv = new Ajv2020({ strict: false });
  const { example, pictures } = contract.get(tool.name)!;
  expect(JSON.stringify(tool)).not.toContain('"$ref"');
  expect(tool.inputSchema).not.toHaveProperty('oneOf');
  expect(ajv.validate(tool.inputSchema, example), ajv.errorsText()).toBe(true);
  expect(tool.outputSchema && ajv.validateSchema(tool.outputSchema)).toBe(
    pictures ? undefined : true,
  );
});
