import { z } from 'zod';
import { contract } from '../../shared/contract/protocol';
import { takeFields } from '../../shared/contract/tools/take';
import type { Tool } from '../../shared/contract/tools/tool';
import type { Options } from '../options';

type Schema = z.core.JSONSchema.JSONSchema;

/** JSON Schema 2020-12, which MCP assumes, without the words that would tell a model nothing. */
function jsonSchema(schema: z.ZodObject, io: 'input' | 'output') {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: node }) {
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (JSON.stringify(node.propertyNames) === '{"type":"string"}') delete node.propertyNames;
      // A client keeps this listing while a newer host may add arguments and fields.
      if (node.additionalProperties === false) delete node.additionalProperties;
      // The tab checks these, and refuses in better words than a client would.
      if (node.minLength === 1) delete node.minLength;
      if (node.minItems === 1) delete node.minItems;
      delete node.pattern;
    },
  });
  return { ...rest, type: 'object' as const };
}

/** A schema without its words. The maximum stays, since it tells a velocity of 1 from MIDI's. */
function shapeOnly(schema: Schema): Schema {
  const { description, minimum, exclusiveMinimum, properties, items, ...shape } = schema;
  const fields = Object.entries(properties ?? {}) as [string, Schema][];
  return {
    ...shape,
    ...(items && { items: shapeOnly(items as Schema) }),
    ...(properties && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, shapeOnly(field)])),
    }),
  };
}

/** Many tools have a take. `listen` explains its fields, and the others give only their shape. */
function describeInput(name: string, { description, input }: Tool) {
  const inputSchema = jsonSchema(input, 'input');
  if (name === 'listen' || input.shape.notes !== takeFields.notes) {
    return { description, inputSchema };
  }
  const { properties = {} } = inputSchema;
  for (const [key, field] of Object.entries(takeFields)) {
    if (input.shape[key] === field) properties[key] = shapeOnly(properties[key] as Schema);
  }
  return { description: `${description} The take's fields are listen's.`, inputSchema };
}

/** The tools of a set. The SDK's own listing is draft-07, which some clients refuse. */
export function listTools(set: Options['tools']) {
  return [...contract]
    .filter(([, { listed }]) => listed === undefined || listed === set)
    .map(([name, tool]) => ({
      name,
      ...describeInput(name, tool),
      ...(!tool.pictures && { outputSchema: jsonSchema(tool.output, 'output') }),
      annotations: {
        readOnlyHint: tool.access === 'reads',
        destructiveHint: tool.access === 'destroys',
        openWorldHint: false,
      },
    }));
}
