// A track's sound is played by a patch like any other, so it has the player's voices and timing.
import type { Source } from '../../compiler/service';
import { songSampleRate } from './audio';

/** What the sampler's soundfile is called. */
const sampleName = 'sample.wav';

/** A one-shot plays to its end. Otherwise a note's end fades it out, in 50 ms. */
export const samplerSource: Source = {
  filename: 'sampler.dsp',
  files: {},
  sounds: [sampleName],
  code: `declare options "[nvoices:16][precision:double]";
gate = button("gate");
gain = nentry("gain", 0.8, 0, 1, 0.01);
key = nentry("key", 60, 0, 127, 1);
root = nentry("root", 60, 0, 127, 1);
pitched = checkbox("pitched");
oneShot = checkbox("oneShot");

sample(index) = 0, index : soundfile("sample[url:{'${sampleName}'}]", 2);
length = sample(0) : _, !, !, !;
at(index) = sample(index) : !, !, par(side, 2, *((index >= 0) & (index < length)));

age = (+(1) : min(100000000) : *(gate <= gate')) ~ _;
position = min(length + 2, age * 2 ^ (pitched * (key - root) / 12));
whole = int(position);
t = position - whole;
cubic(a, b, c, d) = b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
envelope = (-((1 - oneShot) / ${0.05 * songSampleRate}) : max(gate)) ~ _;

process = par(i, 4, at(whole + i - 1)) : route(8, 8, 1, 1, 3, 2, 5, 3, 7, 4, 2, 5, 4, 6, 6, 7, 8, 8)
    : par(side, 2, cubic * envelope * gain);
`,
};
