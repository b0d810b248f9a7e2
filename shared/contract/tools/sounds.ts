import { z } from 'zod';
import { defineTool } from './tool';

const sound = z.object({ name: z.string(), durationMs: z.number(), channels: z.int() });
const listing = z.object({ sounds: z.array(sound) });

/** The studio hands over a file's bytes as they are; JSON has to spell them out. */
const bytes = z
  .unknown()
  .refine((data) => data instanceof Uint8Array || z.base64().safeParse(data).success, {
    error: "must be the file's bytes in base64",
  })
  .meta({ type: 'string', contentEncoding: 'base64' });

export const soundTools = {
  list_sounds: defineTool({
    description:
      'The sounds in the workspace. A patch reads one with soundfile("s[url:{\'NAME\'}]", 2), ' +
      'and an input of type sound plays one. load adds them.',
    input: z.strictObject({}),
    output: listing,
    example: {},
    access: 'reads',
    listed: 'full',
  }),

  delete_sound: defineTool({
    description: 'Deletes a sound, and lists those that are left. undo brings it back.',
    input: z.strictObject({ name: z.string() }),
    output: listing,
    example: { name: 'kick.wav' },
    access: 'destroys',
    listed: 'full',
  }),

  add_sound: defineTool({
    description: 'Stores a sound file, in place of a sound of that name.',
    input: z.strictObject({
      name: z.string().regex(/^[^/\\\p{Cc}]{1,200}$/u, {
        error: 'must be a file name of up to 200 characters, with no folder',
      }),
      bytes,
    }),
    output: sound,
    example: { name: 'kick.wav', bytes: 'UklGRg==' },
    access: 'writes',
    listed: 'never',
  }),

  decode_sound: defineTool({
    description:
      'Decodes a sound file on disk, and writes it to the render folder as a Float32 WAV. ' +
      'The command line calls it for formats that only a browser reads.',
    input: z.strictObject({ path: z.string(), sampleRate: z.int().min(8000).max(192_000) }),
    output: z.object({ path: z.string(), url: z.string() }),
    example: { path: '~/voice.m4a', sampleRate: 48_000 },
    access: 'reads',
    listed: 'never',
    paths: { path: 'read' },
  }),
};
