// An electric piano by phase modulation. Play harder and it barks.
declare options "[midi:on][nvoices:12]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 261.63, 27.5, 4200, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

tone(x) = hgroup("[1]Tone", x);
bite    = tone(hslider("[1]Bite[style:knob]", 1.8, 0, 4, 0.01));
tine    = tone(hslider("[2]Tine[style:knob]", 0.35, 0, 1, 0.01));
decay   = tone(hslider("[3]Decay[unit:s][scale:log][style:knob]", 7, 1, 15, 0.1));
release = tone(hslider("[4]Release[unit:s][scale:log][style:knob]", 0.25, 0.05, 2, 0.01));

amp(x) = hgroup("[2]Amplifier", x);
rate   = amp(hslider("[1]Rate[unit:Hz][scale:log][style:knob]", 4.2, 0.5, 10, 0.1));
depth  = amp(hslider("[2]Tremolo[style:knob][midi:ctrl 1]", 0.3, 0, 1, 0.01)) : si.smoo;
room   = amp(hslider("[3]Room[style:knob]", 0.2, 0, 1, 0.01)) : si.smoo;

// Jumps to 1 at each note, then falls by 60 dB in t60 seconds.
fall(t60) = (gate > gate') : max ~ *(ba.tau2pole(t60 / 6.91)) : si.smooth(ba.tau2pole(0.001));
damper = en.asre(0.002, 1, release, gate);

// High notes die sooner and take less modulation, as short tines do.
size = sqrt(261.63 / freq);
phase = 2 * ma.PI * os.lf_sawpos(freq);
index = bite * gain * min(size, 1.4) * (0.3 + 0.7 * fall(decay * 0.3));
body = sin(phase + index * sin(phase) + 0.25 * index * sin(2 * phase));
bell = sin(7 * phase) * fall(0.5) * tine * gain * 0.4 * (freq * 7 < 16000);

process = (body * fall(decay * size) + bell) * damper * gain * 0.2 : fi.highpass(1, 25);

// The suitcase's tremolo moves the sound between two speakers.
sway = os.osc(rate) * depth * 0.6;
reverb = re.zita_rev1_stereo(15, 200, 4500, 1.4, 1.6, 96000) : *(room), *(room);
effect = ma.tanh <: *(1 + sway), *(1 - sway) <: _, _, reverb :> _, _;
