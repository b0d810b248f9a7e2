import { z } from 'zod';
import { filename } from './fields';
import { defineTool } from './tool';

const coordinate = z.number().min(-1).max(1);
const point = z.tuple([coordinate, coordinate]);
export type OrbitPoint = z.infer<typeof point>;

export const orbitLayout = z.strictObject({
  centre: point,
  radius: z.number().min(0.25).max(1).describe('Of the outer ring.'),
  dots: z.record(z.string(), point).describe('By path.'),
  out: z.array(z.string()).describe('The paths whose dots are taken out.'),
});
export type OrbitLayout = z.infer<typeof orbitLayout>;

export const orbitTools = {
  arrange_orbit: defineTool({
    description:
      "Stores where a patch's Orbit lies, in a field from -1 to 1. It sets no value, makes no " +
      'undo step and raises no version.',
    input: z.strictObject({ filename, orbit: orbitLayout }),
    output: z.object({ filename: z.string() }),
    example: {
      filename: 'sketch.dsp',
      orbit: { centre: [0, 0], radius: 0.8, dots: { '/dsp/freq': [0.5, 0] }, out: [] },
    },
    access: 'writes',
    listed: 'never',
  }),
};
