// A deep mono bass: a sine that drops into its pitch, driven until small speakers can play it.
declare options "[midi:on]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 55, 27.5, 2100, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

tone(x) = hgroup("[1]Tone", x);
drive = tone(hslider("[1]Drive[style:knob][midi:ctrl 74]", 0.4, 0, 1, 0.01)) : si.smoo;
knock = tone(hslider("[2]Knock[style:knob][tooltip:How far the pitch drops at the start]", 0.25, 0, 1, 0.01));

shape(x) = hgroup("[2]Envelope", x);
decay   = shape(hslider("[1]Decay[unit:s][scale:log][style:knob]", 3, 0.3, 10, 0.1));
release = shape(hslider("[2]Release[unit:s][scale:log][style:knob]", 0.12, 0.05, 1, 0.01));
glide   = shape(hslider("[3]Glide[unit:ms][style:knob]", 70, 0, 400, 1)) / 1000;

legato = gate * gate';
drop = (gate > gate') : max ~ *(ba.tau2pole(0.015));
pitch = (freq : si.smooth(legato * ba.tau2pole(glide / 3 + 0.0001))) * (1 + knock * drop);

level = en.adsre(0.01, decay, 0.35, release, gate) : si.smooth(ba.tau2pole(0.002));
// The offset bends one half of the wave more than the other, which adds the octave.
warm(x) = ma.tanh(x * (1 + 4 * drive) + bias) - ma.tanh(bias) with { bias = 0.5 * drive * level; };

process = os.osc(pitch) * level : warm : fi.highpass(1, 20) : fi.lowpass(2, 1800)
    : *((0.5 + 0.5 * si.smoo(gain)) * 0.3 / (1 + 0.5 * drive)) <: _, _;
