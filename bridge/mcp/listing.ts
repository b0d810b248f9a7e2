import { z } from 'zod';
import { contract } from '../../shared/contract/protocol';
import type { Options } from '../options';

/** JSON Schema 2020-12, which MCP assumes, without the words that would tell a model nothing. */
function jsonSchema(schema: z.ZodObject, io: 'input' | 'output') {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: node }) {
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (JSON.stringify(node.propertyNames) === '{"type":"string"}') delete node.propertyNames;
      // A client keeps this listing while a newer host may add fields to a reply.
      if (io === 'output' && node.additionalProperties === false) delete node.additionalProperties;
    },
  });
  return { ...rest, type: 'object' as const };
}

/** The SDK's own listing is draft-07, which some clients refuse as an output schema. */
export function listTools(set: Options['tools']) {
  return [...contract]
    .filter(([, { listed }]) => listed === undefined || listed === set)
    .map(([name, tool]) => ({
      name,
      description: tool.description,
      inputSchema: jsonSchema(tool.input, 'input'),
      ...(!tool.pictures && { outputSchema: jsonSchema(tool.output, 'output') }),
      annotations: {
        readOnlyHint: tool.access === 'reads',
        destructiveHint: tool.access === 'destroys',
        openWorldHint: false,
      },
    }));
}
