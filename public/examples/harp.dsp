// A plucked string: a pulse goes round a delay line and loses its highs on each trip.
declare options "[midi:on][nvoices:12]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 220, 27.5, 4200, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

finger(x) = hgroup("[1]Pluck", x);
hardness  = finger(hslider("[1]Hardness[style:knob]", 0.55, 0, 1, 0.01));
position  = finger(hslider("[2]Position[style:knob][tooltip:From the bridge to the middle]", 0.18, 0.08, 0.5, 0.01));

wire(x) = hgroup("[2]String", x);
sustain = wire(hslider("[1]Sustain[unit:s][scale:log][style:knob]", 5, 0.5, 12, 0.1));
release = wire(hslider("[2]Release[unit:s][scale:log][style:knob]", 1.2, 0.1, 6, 0.01));
damping = wire(hslider("[3]Damping[style:knob]", 0.4, 0, 1, 0.01));

room = hslider("h:[3]Room/Amount[style:knob]", 0.3, 0, 1, 0.01) : si.smoo;

period = ma.SR / freq;
delay(samples) = de.fdelay4(4096, max(2, samples));

// One period of the bent string: up for the part before the finger, down for the rest.
age = (gate <= gate') * (+(1)) ~ _;
bend = gate * (age < period) * ba.if(age < period * position, 1 - position, 0 - position);
pluck = bend * gain : fi.lowpass(2, min(freq * 2 ^ (1 + 5 * hardness * gain), 14000));

// This filter delays every partial by one sample and the loop adds another, so the line is
// two samples short of a period and the string stays in tune.
dull(x) = x' * (1 - 2 * k) + (x + x'') * k with { k = damping * 0.25 * min(1, 400 / freq); };
loss = 0.001 ^ (1 / (freq * ba.if(gate, sustain, min(sustain, release)))) : si.smooth(0.99 * (gate <= gate'));
string = + ~ (delay(period - 2) : dull : *(loss));

process = pluck : string : fi.highpass(2, 30) : *(0.38);

reverb = re.zita_rev1_stereo(20, 200, 5000, 2, 2.2, 96000) : *(room), *(room);
// Strings that are plucked together peak together, so tanh rounds off the loudest chords.
effect = fi.peak_eq_cq(3, 200, 1.5) : ma.tanh * 0.9 <: _, _, reverb :> _, _;
