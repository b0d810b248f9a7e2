// A singing mono lead: a pulse and a saw, with a vibrato that comes in as the note is held.
declare options "[midi:on]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 440, 27.5, 4200, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

tone(x) = hgroup("[1]Tone", x);
edge   = tone(hslider("[1]Edge[style:knob][tooltip:From a hollow pulse to a saw]", 0.35, 0, 1, 0.01)) : si.smoo;
bright = tone(hslider("[2]Brightness[style:knob][midi:ctrl 74]", 0.5, 0, 1, 0.01)) : si.smoo;

play(x) = hgroup("[2]Playing", x);
glide   = play(hslider("[1]Glide[unit:ms][style:knob]", 50, 0, 400, 1)) / 1000;
vibrato = play(hslider("[2]Vibrato[unit:cents][style:knob][midi:ctrl 1]", 14, 0, 60, 1));
release = play(hslider("[3]Release[unit:s][scale:log][style:knob]", 0.25, 0.05, 2, 0.01));

legato = gate * gate';
held = gate : si.smooth(gate * ba.tau2pole(0.5));
pitch = (freq : si.smooth(legato * ba.tau2pole(glide / 3 + 0.0001)))
    * (1 + os.osc(5.4) * held * held * vibrato / 1731);
oscillators = os.square(pitch) * (1 - edge) * 0.7 + os.sawtooth(pitch * 1.002) * edge;

bloom = en.adsre(0.03, 0.9, 0.55, release, gate);
corner = pitch * (1.5 + 12 * bright * bloom * si.smoo(gain)) : min(ma.SR * 0.3);
level = en.asre(0.02, 1, release, gate) * (0.4 + 0.6 * si.smoo(gain));

process = oscillators : fi.svf.lp(corner, 1.1) : fi.highpass(1, 80) : *(level * 0.24) <: _, _;
