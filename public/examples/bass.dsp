// A mono bass: a saw and a square an octave below, through a ladder filter.
// Notes that overlap glide into each other.
declare options "[midi:on]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 65.41, 27.5, 2100, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

voice(x) = hgroup("[1]Voice", x);
sub      = voice(hslider("[1]Sub[style:knob]", 0.5, 0, 1, 0.01)) : si.smoo;
glide    = voice(hslider("[2]Glide[unit:ms][style:knob]", 60, 0, 400, 1)) / 1000;
release  = voice(hslider("[3]Release[unit:s][scale:log][style:knob]", 0.15, 0.05, 2, 0.01));

filter(x) = hgroup("[2]Filter", x);
cutoff    = filter(hslider("[1]Cutoff[unit:Hz][scale:log][style:knob][midi:ctrl 74]", 320, 100, 5000, 1));
resonance = filter(hslider("[2]Resonance[style:knob][midi:ctrl 71]", 0.55, 0, 0.9, 0.01)) : si.smoo;
sweep     = filter(hslider("[3]Sweep[unit:oct][style:knob]", 3.5, 0, 5, 0.1));
decay     = filter(hslider("[4]Decay[unit:s][scale:log][style:knob]", 0.7, 0.1, 4, 0.01));

legato = gate * gate';
pitch = freq : si.smooth(legato * ba.tau2pole(glide / 3 + 0.0001));
oscillators = os.sawtooth(pitch) + os.square(pitch / 2) * sub * 0.6;

pluck = en.adsre(0.003, decay, 0, release, gate);
corner = si.smoo(cutoff) * 2 ^ (sweep * gain * pluck) : max(40) : min(ma.SR / 3);
// A ladder loses bass as it resonates, which the gain after it makes up for.
ladder = ve.moog_vcf_2bn(resonance ^ 0.25, corner) : *(1 + 2.5 * resonance);

level = en.asre(0.008, 1, release, gate) * (0.5 + 0.5 * si.smoo(gain));
process = oscillators : ladder : fi.highpass(1, 20) : *(level * 0.13) <: _, _;
