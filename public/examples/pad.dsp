// A slow pad of six detuned saws, spread from left to right, in a long hall.
declare options "[midi:on][nvoices:8]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 220, 27.5, 4200, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

tone(x) = hgroup("[1]Tone", x);
cutoff  = tone(hslider("[1]Cutoff[unit:Hz][scale:log][style:knob][midi:ctrl 74]", 1800, 200, 10000, 1));
detune  = tone(hslider("[2]Detune[unit:cents][style:knob]", 12, 0, 35, 0.1));
drift   = tone(hslider("[3]Drift[style:knob][tooltip:How far the filter wanders]", 0.4, 0, 1, 0.01));

shape(x) = hgroup("[2]Envelope", x);
attack   = shape(hslider("[1]Attack[unit:s][scale:log][style:knob]", 0.8, 0.02, 6, 0.01));
release  = shape(hslider("[2]Release[unit:s][scale:log][style:knob]", 1.8, 0.1, 8, 0.01));

space(x) = hgroup("[3]Hall", x);
amount   = space(hslider("[1]Amount[style:knob]", 0.5, 0, 1, 0.01)) : si.smoo;
decay    = space(hslider("[2]Decay[unit:s][scale:log][style:knob]", 3, 1, 12, 0.1));

// The steps are uneven, so that the saws never beat in time with each other.
offsets = (-1, 0.57, -0.19, 0.23, -0.63, 0.96);
saw(i) = os.sawtooth(freq * 2 ^ (ba.take(i + 1, offsets) * detune / 1200))
    : @(i * 173 % 400) : sp.panner(0.15 + 0.14 * i);

swell = en.asre(attack * 2, 1, release, gate);
corner = si.smoo(cutoff) * (0.3 + 0.7 * swell) * 2 ^ (si.smoo(drift) * os.osc(0.13));
soften = fi.svf.lp(max(40, min(corner, ma.SR * 0.4)), 0.9) : *(swell * (0.4 + 0.6 * gain) * 0.11);

process = par(i, 6, saw(i)) :> soften, soften;

hall = re.zita_rev1_stereo(40, 200, 5000, decay, decay, 96000) : *(amount), *(amount);
effect = _, _ <: _, _, hall :> _, _;
