// A hall, built from its parts: allpasses smear the sound, and eight delay lines pass it around.
import("stdfaust.lib");

room(x)  = hgroup("[1]Room", x);
decay    = room(hslider("[1]Decay[unit:s][scale:log][style:knob]", 2.4, 0.4, 15, 0.1));
predelay = room(hslider("[2]Predelay[unit:ms][style:knob]", 20, 0, 150, 1)) / 1000;
motion   = room(hslider("[3]Motion[style:knob][tooltip:Keeps long tails from ringing]", 0.4, 0, 1, 0.01)) : si.smoo;

tone(x) = hgroup("[2]Tone", x);
lowCut  = tone(hslider("[1]Low cut[unit:Hz][scale:log][style:knob]", 100, 20, 600, 1));
damping = tone(hslider("[2]Damping[unit:Hz][scale:log][style:knob]", 7000, 1500, 16000, 1));
mix     = tone(hslider("[3]Mix[unit:%][style:knob]", 30, 0, 100, 1)) / 100 : si.smoo;

samples(ms) = ms * ma.SR / 1000;

smear(side) = seq(i, 4, fi.allpass_comb(4096, int(samples(ba.take(i + 1, lengths) + side)), 0.62))
with { lengths = (4.3, 7.1, 11.9, 17.3); };
entry(side) = de.sdelay(32768, 2048, predelay * ma.SR) : fi.highpass(2, lowCut) : smear(side * 0.7);

// The lengths share no factor, so that echoes seldom fall together. Each line loses just what
// makes the tail fall by 60 dB in the decay time.
line(i) = de.fdelay4(32768, samples(ms + 0.5 * motion * os.osc(0.31 + 0.09 * i)))
    : fi.lowpass(1, damping) : *(0.001 ^ (ms / 1000 / decay))
with { ms = ba.take(i + 1, (43, 53, 61, 71, 83, 97, 109, 127)); };

// The Hadamard matrix sends each line to every other, and keeps their energy.
stir = ro.hadamard(8) : par(i, 8, /(sqrt(8)));
tank = (si.bus(16) :> par(i, 8, line(i))) ~ stir;

reverb = entry(0), entry(1) <: par(i, 8, *(ba.if(i % 3, 0.45, -0.45))) : tank :> _, _;
process = ef.dryWetMixer(mix, reverb);
