// An overdrive that keeps its bass clean and its level steady as the drive goes up.
import("stdfaust.lib");

pedal(x) = hgroup("[1]Drive", x);
drive    = pedal(hslider("[1]Drive[unit:dB][style:knob]", 18, 0, 36, 0.1)) : si.smoo : ba.db2linear;
bias     = pedal(hslider("[2]Warmth[style:knob][tooltip:Adds even harmonics]", 0.3, 0, 1, 0.01)) : si.smoo;
tight    = pedal(hslider("[3]Tight[unit:Hz][scale:log][style:knob][tooltip:What lies below stays clean]", 140, 40, 700, 1));

output(x) = hgroup("[2]Output", x);
tone      = output(hslider("[1]Tone[unit:Hz][scale:log][style:knob]", 4200, 800, 12000, 1));
level     = output(hslider("[2]Level[unit:dB][style:knob]", 0, -18, 6, 0.1)) : si.smoo : ba.db2linear;

// Off its centre, the curve bends one half of the wave sooner than the other.
// aa.arctan averages the curve between samples, which holds down aliasing.
clip = *(drive) : +(bias) : aa.arctan : -(atan(bias)) : fi.highpass(1, 20);
makeup = 0.22 / atan(0.22 * drive);

channel = _ <: fi.lowpass(1, tight), (fi.highpass(1, tight) : clip * makeup)
    :> fi.lowpass(2, tone) * level;

process = channel, channel;
