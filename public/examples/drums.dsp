// A drum machine that plays by itself. Each drum spreads its hits evenly over sixteen steps.
import("stdfaust.lib");

clock(x) = hgroup("[1]Clock", x);
tempo = clock(hslider("[1]Tempo[unit:bpm][style:knob]", 108, 60, 180, 1));
swing = clock(hslider("[2]Swing[unit:%][style:knob]", 56, 50, 70, 1)) / 100;

// The bar is eight pairs of steps, and swing makes the first of each pair the longer.
pairs = 8 * os.lf_sawpos(tempo / 240);
step = 2 * int(pairs) + (ma.frac(pairs) >= swing);
tick = (step + 1) != (step + 1)';
beat(hits, shift) = tick * ((step + 16 - shift) * hits % 16 < hits);

// Jumps to the hit's strength, then falls by 60 dB in t60 seconds.
fall(t60) = max ~ *(ba.tau2pole(t60 / 6.91)) : si.smooth(ba.tau2pole(0.0006));

kick = hgroup("[2]Kick", os.osc(tune * (1 + 3 * (hit : fall(0.12)))) * (hit : fall(decay)))
    : *(1.5) : ma.tanh
with {
    hit   = beat(hslider("[1]Hits[style:knob]", 5, 0, 8, 1), 0);
    tune  = hslider("[2]Tune[unit:Hz][style:knob]", 50, 35, 90, 1);
    decay = hslider("[3]Decay[unit:s][style:knob]", 0.5, 0.15, 1.2, 0.01);
};

snare = hgroup("[3]Snare", shell + wires)
with {
    hit   = beat(hslider("[1]Hits[style:knob]", 2, 0, 8, 1), 4);
    tune  = hslider("[2]Tune[unit:Hz][style:knob]", 185, 120, 320, 1);
    decay = hslider("[3]Decay[unit:s][style:knob]", 0.3, 0.1, 0.8, 0.01);
    shell = (os.osc(tune) + 0.5 * os.osc(tune * 1.78)) * (hit : fall(0.2)) * 0.4;
    wires = no.noise : fi.bandpass(1, 1500, 7000) * (hit : fall(decay));
};

hat = hgroup("[4]Hat", metal * (hit * accent : fall(decay)))
with {
    hit    = beat(hslider("[1]Hits[style:knob]", 13, 0, 16, 1), 2);
    tone   = hslider("[2]Tone[unit:Hz][style:knob]", 7000, 4000, 10000, 10);
    decay  = hslider("[3]Decay[unit:s][style:knob]", 0.12, 0.04, 0.6, 0.01);
    accent = ba.if(step % 4 == 2, 1, 0.5);
    // Squares at unrelated pitches clash as a cymbal's modes do.
    squares = sum(i, 6, os.square(317 * 1.231 ^ i));
    metal = squares * 0.3 + no.noise * 0.25 : fi.highpass(3, tone) : fi.lowpass(1, 13000);
};

process = kick * 0.4, snare * 0.4, hat * 0.3 : sp.panner(0.5), sp.panner(0.45), sp.panner(0.65)
    :> par(i, 2, fi.highpass(1, 20) : *(1.6));
