import { z } from 'zod';
import { sessionFields, sha1 } from './fields';
import { takeFields } from './take';
import { defineTool } from './tool';

const fields = {
  path: z.string().min(1).describe('A .zip that does not exist yet.'),
  ...sessionFields,
};

const writesZip = {
  output: z.object({
    path: z.string(),
    sha1,
    files: z.array(z.string()).describe('What the zip holds.'),
    warnings: z.array(z.string()),
  }),
  access: 'writes',
  listed: 'never',
  paths: { path: 'write' },
} as const;

/** A compiled patch, to run outside Famulus. */
export const exportTools = {
  export_web_app: defineTool({
    description: 'Writes a patch as an installable web app of its own, for any static host.',
    input: z.strictObject({ ...fields, title: z.string().trim().min(1).max(100).optional() }),
    example: { path: '~/sites/horn.zip' },
    ...writesZip,
  }),

  export_wasm: defineTool({
    description: "Writes a patch's WebAssembly with its JSON, and those of its effect.",
    input: z.strictObject({ ...fields, precision: takeFields.precision }),
    example: { path: '~/patches/horn-wasm.zip' },
    ...writesZip,
  }),
};
