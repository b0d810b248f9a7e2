import { readFileSync } from 'node:fs';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { z } from 'zod';
import { contract } from '../../shared/contract/protocol';

/** The published contract of faustcode 0.7.1, whose 37 tools Famulus replaces. */
export const faustcode = JSON.parse(
  readFileSync(new URL('../fixtures/faustcode-0.7.1-schemas.json', import.meta.url), 'utf8'),
) as { $defs: object; tools: { name: string; inputSchema: object; outputSchema: object }[] };

const ajv = new Ajv2020({ strict: false });
const validators = new Map<string, [string, ValidateFunction][]>();

function validatorsOf(name: string): [string, ValidateFunction][] {
  const ours = ajv.compile(z.toJSONSchema(contract.get(name)!.output));
  const theirs = faustcode.tools.find((tool) => tool.name === name)?.outputSchema;
  if (!theirs) return [['our', ours]];
  return [
    ['our', ours],
    ["faustcode's", ajv.compile({ ...theirs, $defs: faustcode.$defs })],
  ];
}

/** Throws unless a reply fits our schema, with no undeclared field, and faustcode's if it has one. */
export function checkReply(name: string, reply: unknown): void {
  if (!validators.has(name)) validators.set(name, validatorsOf(name));
  for (const [whose, validate] of validators.get(name)!) {
    if (validate(reply)) continue;
    const faults = JSON.stringify(validate.errors);
    const shown = JSON.stringify(reply).slice(0, 1000);
    throw new Error(`The reply of ${name} breaks ${whose} schema: ${faults}\n${shown}`);
  }
}
