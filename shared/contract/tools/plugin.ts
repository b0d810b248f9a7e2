import { z } from 'zod';
import { sessionFields, sha1 } from './fields';
import { jobReply, waitMs } from './jobs';
import { defineTool } from './tool';

export const pluginFormats = ['vst3', 'clap', 'lv2', 'au'] as const;
export type PluginFormat = (typeof pluginFormats)[number];

const builtPlugin = z.object({ format: z.enum(pluginFormats), path: z.string() });
export type BuiltPlugin = z.infer<typeof builtPlugin>;

export const pluginTools = {
  export_plugin: defineTool({
    description:
      'Exports a patch as a plugin for a DAW. Writes a source folder that builds by itself, with ' +
      'the DSP as plain C too, then builds it if CMake, a C++ compiler and DPF are installed, or ' +
      'says how to get them. Controls become parameters. A job: see get_job.',
    input: z.strictObject({
      path: z.string().min(1).describe('A folder: new, empty, or an earlier export.'),
      ...sessionFields,
      formats: z
        .array(z.enum(pluginFormats))
        .min(1)
        .optional()
        .describe('Default: all that this system builds.'),
      name: z.string().trim().min(1).max(100).optional().describe('Songs find the plugin by it.'),
      preset: z
        .string()
        .default('live')
        .describe("Its defaults: live, default or a preset's name."),
      build: z.boolean().default(true),
      waitMs: waitMs.optional().describe('Answer "running" after this long.'),
    }),
    output: jobReply.extend({
      path: z.string(),
      sha1,
      name: z.string(),
      files: z.array(z.string()).describe('The sources, within `path`.'),
      plugins: z.array(builtPlugin),
      warnings: z.array(z.string()),
    }),
    example: { path: '~/plugins/horn', formats: ['vst3'] },
    access: 'writes',
    paths: { path: 'write' },
  }),
};

export type PluginReply = z.infer<typeof pluginTools.export_plugin.output>;
