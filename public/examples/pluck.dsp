// A synth pluck for stabs and arpeggios: two detuned saws, one to each side, under a closing filter.
declare options "[midi:on][nvoices:8]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 261.63, 27.5, 4200, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

filter(x) = hgroup("[1]Filter", x);
cutoff    = filter(hslider("[1]Cutoff[unit:Hz][scale:log][style:knob][midi:ctrl 74]", 700, 150, 6000, 1));
sweep     = filter(hslider("[2]Sweep[unit:oct][style:knob]", 3.5, 0, 5, 0.1));
resonance = filter(hslider("[3]Resonance[style:knob][midi:ctrl 71]", 0.3, 0, 1, 0.01));

voice(x) = hgroup("[2]Voice", x);
detune  = voice(hslider("[1]Detune[unit:cents][style:knob]", 8, 0, 30, 0.1));
decay   = voice(hslider("[2]Decay[unit:s][scale:log][style:knob]", 1.6, 0.2, 6, 0.01));
release = voice(hslider("[3]Release[unit:s][scale:log][style:knob]", 0.35, 0.05, 2, 0.01));

// Jumps to 1 at each note, then falls by 60 dB in t60 seconds.
fall(t60) = (gate > gate') : max ~ *(ba.tau2pole(t60 / 6.91)) : si.smooth(ba.tau2pole(0.001));

corner = cutoff * (1 + (2 ^ (sweep * gain) - 1) * fall(decay * 0.3)) : min(ma.SR * 0.4);
level = fall(decay * 2) * en.asre(0.002, 1, release, gate) * (0.3 + 0.7 * gain);
saw(side) = os.sawtooth(freq * 2 ^ (side * detune / 1200))
    : fi.svf.lp(corner, 0.7 + 2.5 * resonance) : *(level * 0.33);

// Some of each saw goes to the other side too, so that the two hold together in mono.
blend(left, right) = 0.75 * left + 0.25 * right, 0.25 * left + 0.75 * right;
process = saw(-1), saw(1) : blend;

effect = par(i, 2, fi.highpass(1, 60) : ma.tanh * 0.8);
