// A stereo compressor with a soft knee. Turn Mix down to blend the dry sound back in.
import("stdfaust.lib");

curve(x)  = hgroup("[1]Curve", x);
threshold = curve(hslider("[1]Threshold[unit:dB][style:knob]", -22, -50, 0, 0.1));
ratio     = curve(hslider("[2]Ratio[scale:log][style:knob]", 3, 1, 20, 0.1));
knee      = curve(hslider("[3]Knee[unit:dB][style:knob]", 8, 1, 24, 0.1));

timing(x) = hgroup("[2]Timing", x);
attack    = timing(hslider("[1]Attack[unit:ms][scale:log][style:knob]", 12, 0.2, 100, 0.1)) / 1000;
release   = timing(hslider("[2]Release[unit:ms][scale:log][style:knob]", 150, 20, 1500, 1)) / 1000;

output(x) = hgroup("[3]Output", x);
makeup    = output(hslider("[1]Makeup[unit:dB][style:knob]", 4, 0, 10, 0.1)) : si.smoo;
mix       = output(hslider("[2]Mix[unit:%][style:knob]", 100, 0, 100, 1)) / 100 : si.smoo;
meter     = hbargraph("[4]Reduction[unit:dB]", 0, 24);

// Both channels follow the louder one, so that the image stays still. The bass is left out of
// the measurement, or every kick would duck the whole mix.
loudest = par(i, 2, fi.highpass(1, 70) : abs) : max : max(1e-6) : ba.linear2db;

// The decibels to take away: none below the knee, a parabola through it, a straight line above.
excess(db) = (inKnee ^ 2 / (2 * knee) + max(0, over - knee / 2)) * (1 - 1 / ratio)
with {
    over = db - threshold;
    inKnee = over + knee / 2 : max(0) : min(knee);
};
reduction = loudest : excess : si.onePoleSwitching(attack, release) : meter;

compress(left, right) = left * level, right * level
with { level = ba.db2linear(makeup - reduction(left, right)); };

process = ef.dryWetMixer(mix, compress);
