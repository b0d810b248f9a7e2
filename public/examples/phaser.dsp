// A phaser: six allpass stages, mixed with the dry sound, make three notches that sweep.
import("stdfaust.lib");

sweep(x) = hgroup("[1]Sweep", x);
rate     = sweep(hslider("[1]Rate[unit:Hz][scale:log][style:knob]", 0.35, 0.05, 8, 0.01));
centre   = sweep(hslider("[2]Centre[unit:Hz][scale:log][style:knob]", 800, 200, 2500, 1)) : si.smoo;
depth    = sweep(hslider("[3]Depth[unit:oct][style:knob]", 1.4, 0, 2, 0.01)) : si.smoo;

colour(x) = hgroup("[2]Colour", x);
feedback  = colour(hslider("[1]Feedback[style:knob]", 0.45, -0.85, 0.85, 0.01)) : si.smoo;
width     = colour(hslider("[2]Width[style:knob]", 0.5, 0, 1, 0.01)) : si.smoo;
mix       = colour(hslider("[3]Mix[unit:%][style:knob]", 100, 0, 100, 1)) / 100 : si.smoo;

// A first-order allpass, which turns the phase by a quarter of a cycle at hz.
stage(hz) = fi.tf1(a, 1, a) with { t = tan(ma.PI * hz / ma.SR); a = (t - 1) / (t + 1); };

phaser(side) = _ <: _, shifted :> *(0.6)
with {
    lfo = sin(2 * ma.PI * (os.lf_sawpos(rate) + side * width / 2));
    hz = centre * 2 ^ (depth * lfo) : max(30) : min(ma.SR * 0.4);
    // Feedback sharpens the peaks between the notches, and the gain after it holds the level.
    shifted = (+ : seq(i, 6, stage(hz))) ~ *(feedback) : *(sqrt(1 - feedback ^ 2));
};

process = ef.dryWetMixer(mix, (phaser(0), phaser(1)));
