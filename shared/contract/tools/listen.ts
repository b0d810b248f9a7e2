import { z } from 'zod';
import { report } from './report';
import { takeFields, takePaths } from './take';
import { defineTool } from './tool';

export const listenTools = {
  listen: defineTool({
    description:
      'Your ears: plays a patch offline and says how it sounds (pitch, brightness, envelope, ' +
      'loudness, stereo), what is wrong with it and how to mend that, with a picture of its ' +
      'waveform and spectrogram. It needs no arguments: an instrument gets C4, buttons are ' +
      'pressed, an effect gets a test phrase. Give notes, script or input to play something ' +
      'else. It starts from the live values and changes nothing. The score falls only for ' +
      'faults: 100 means clean, not good.',
    input: z.strictObject({
      ...takeFields,
      probe: z
        .array(z.string().min(1).max(300))
        .max(16)
        .optional()
        .describe(
          'Names of inner signals to trace, also in with, letrec or your libraries: "env", "voice.env", "my.lib:env". Gives each one\'s range and first NaN.',
        ),
      image: z.boolean().default(true).describe('False leaves the picture out.'),
    }),
    output: report,
    example: {
      notes: [
        { note: 60, holdMs: 800 },
        { note: 64, holdMs: 800 },
        { note: 67, holdMs: 800 },
      ],
    },
    access: 'reads',
    pictures: true,
    paths: takePaths,
  }),
};
