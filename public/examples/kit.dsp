// A drum kit on the keys of General MIDI: 36 is the kick, 38 the snare, 42 and 46 the hats.
// Every drum is the same circuit, a falling tone beside a burst of noise, with other settings.
declare options "[midi:on][nvoices:12]";
declare take "--note 36@0+0.1,42@0.25+0.1,38@0.5+0.1,42@0.75+0.1,36@1+0.1,36@1.25+0.1,39@1.5+0.1,46@1.75+0.1";
import("stdfaust.lib");

key  = hslider("key", 36, 0, 127, 1);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

kick(x) = hgroup("[1]Kick", x);
kickTune  = kick(hslider("[1]Tune[unit:Hz][style:knob]", 50, 35, 80, 1));
kickDecay = kick(hslider("[2]Decay[unit:s][style:knob]", 0.42, 0.15, 1.2, 0.01));
punch     = kick(hslider("[3]Punch[style:knob]", 0.5, 0, 1, 0.01));

snare(x) = hgroup("[2]Snare", x);
snareTune  = snare(hslider("[1]Tune[unit:Hz][style:knob]", 185, 120, 300, 1));
snareDecay = snare(hslider("[2]Decay[unit:s][style:knob]", 0.3, 0.1, 0.8, 0.01));
snap       = snare(hslider("[3]Snap[style:knob]", 0.6, 0, 1, 0.01));

hats(x) = hgroup("[3]Hats", x);
hatTone  = hats(hslider("[1]Tone[unit:Hz][style:knob]", 8500, 5000, 12000, 10));
hatDecay = hats(hslider("[2]Decay[unit:s][style:knob]", 0.11, 0.04, 0.3, 0.01));

// The row of the table below for each key from 35 to 82.
drumOfKey = waveform {
    0, 0, 1, 2, 3, 2, 4, 5, 4, 5, 4, 6, 4, 4, 7, 4, 8, 7, 8, 10, 7, 9, 7, 10,
    8, 4, 4, 4, 4, 4, 4, 4, 9, 9, 10, 10, 1, 1, 10, 10, 1, 1, 1, 4, 4, 8, 8, 10
}, int(max(0, min(47, key - 35))) : rdtable;
tomHz = ba.if(key < 60, 82 * 2 ^ ((key - 41) / 9), 380 * 2 ^ ((60 - key) / 6) : max(170));

// A column for each setting:
//   tone: pitch, bend, level, decay, overtone;  noise: level, metal, centre, Q, decay;  pan
row(0)  = kickTune, 2 + 4 * punch, 1.25, kickDecay, 0,  0.5 * punch, 0, 2500, 0.8, 0.03,  0.5;
row(1)  = 470, 0.3, 0.4, 0.07, 0.9,  0.5, 0, 2600, 2, 0.04,  0.45;                        // rim
row(2)  = snareTune, 0.6, 0.55, 0.2, 0.45,  0.4 + snap, 0, 3600, 0.5, snareDecay,  0.5;
row(3)  = 100, 0, 0, 0.1, 0,  2.6, 0, 1250, 1.6, snareDecay,  0.53;                       // clap
row(4)  = tomHz, 0.7, 0.7, 45 / tomHz, 0.2,  0.25, 0, 1500, 0.8, 0.05,  0.7 - min(0.4, tomHz / 700);
row(5)  = 100, 0, 0, 0.1, 0,  0.62, 0.55, hatTone, 1.4, hatDecay,  0.6;
row(6)  = 100, 0, 0, 0.1, 0,  0.48, 0.55, hatTone, 1.4, hatDecay * 5,  0.6;               // open hat
row(7)  = 100, 0, 0, 0.1, 0,  0.4, 0.4, 6000, 0.7, 2,  0.38;                              // crash
row(8)  = 3130, 0, 0.01, 1, 0.8,  0.33, 0.6, 7000, 1.2, 1.3,  0.64;                       // ride
row(9)  = 545, 0, 0.3, 0.35, 0.9,  0.4, 1, 900, 3, 0.15,  0.42;                           // cowbell
row(10) = 100, 0, 0, 0.1, 0,  0.45, 0, 6500, 1.8, 0.13,  0.36;                            // shaker
settings(drum) = par(i, 11, row(i) : par(column, 11, *(drum == i))) :> si.bus(11);

hit = gate > gate';
// Jumps to 1 at each strike, then falls by 60 dB in t60 seconds.
fall(strike, t60) = strike : max ~ *(exp(-6.91 / (t60 * ma.SR)));
// Starts from 0 at each hit, so that every kick has the same attack.
sine(hz) = sin(2 * ma.PI * ((+(hz / ma.SR) : ma.frac) ~ *(1 - hit)));

tone(pitch, bend, level, decay, overtone) = (sine(hz) + overtone * sine(hz * 1.53)) * fall(hit, decay) * level
with { hz = pitch * (1 + bend * fall(hit, 0.085)); };

age = (+(1) : min(ma.SR)) ~ *(1 - hit);
hand = int(0.011 * ma.SR);
// Squares at unrelated pitches clash as a cymbal's modes do.
squares = sum(i, 5, os.lf_sawpos(331 * 1.247 ^ i) < 0.5) - 2.5;

hiss(isClap, level, metal, centre, q, decay) = no.noise * (1 - metal) + squares * metal * 1.5
    : band(q) : band(0.4) : *(burst * (hit : max ~ _) * level * 1.25)
with {
    band(q) = fi.svf.bp(min(centre, ma.SR * 0.4), q) / q;
    // A clap is three hands, 11 ms apart, and only the last has a tail.
    early = isClap & (age < 2 * hand);
    burst = ba.if(early, fall(age % hand == 1, 0.04), fall(age == 1 + isClap * 2 * hand, decay));
};

soften(x) = x / sqrt(1 + x * x);
place(x, pan) = soften(x) * gain * sqrt(gain) <: *(1 - pan), *(pan);
voice(drum) = settings(drum) : tone + hiss(drum == 3), _ : place;
process = drumOfKey : voice;

effect = par(i, 2, fi.highpass(1, 18) : *(1.7) : soften : *(0.9));
