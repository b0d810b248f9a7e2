// A drawbar organ: nine sines for each key, through a rotating speaker.
declare options "[midi:on][nvoices:8]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 261.63, 27.5, 4200, 0.01);
gate = button("gate");

// A drawbar is named by the length of the pipe that it stands for. Each step is 3 dB.
drawbars(x) = hgroup("[1]Drawbars", x);
pipe(ratio, bar) = os.osc(hz) * (hz < 12000) * si.smoo((bar > 0) * ba.db2linear(3 * (bar - 8)))
with { hz = freq * ratio; };
pipes = drawbars(
      pipe(0.5, vslider("[1]16 ft", 6, 0, 8, 1))
    + pipe(1.5, vslider("[2]5⅓ ft", 5, 0, 8, 1))
    + pipe(1, vslider("[3]8 ft", 8, 0, 8, 1))
    + pipe(2, vslider("[4]4 ft", 6, 0, 8, 1))
    + pipe(3, vslider("[5]2⅔ ft", 3, 0, 8, 1))
    + pipe(4, vslider("[6]2 ft", 3, 0, 8, 1))
    + pipe(5, vslider("[7]1⅗ ft", 0, 0, 8, 1))
    + pipe(6, vslider("[8]1⅓ ft", 0, 0, 8, 1))
    + pipe(8, vslider("[9]1 ft", 2, 0, 8, 1)));

percussion = hslider("h:[2]Touch/Percussion[style:knob]", 0.5, 0, 1, 0.01);
ping = os.osc(freq * 3) * (freq < 4000) * en.adsre(0.002, 0.9, 0, 0.05, gate) * percussion;

process = (pipes + ping) * en.asre(0.015, 1, 0.06, gate) * 0.07;

speaker(x) = hgroup("[3]Speaker", x);
fast  = speaker(checkbox("[1]Fast[midi:ctrl 1]"));
drive = speaker(hslider("[2]Drive[style:knob]", 0.2, 0, 1, 0.01)) : si.smoo;

// A rotor's sound comes nearer and grows louder, then recedes. The heavy drum is slow to speed up.
rotor(slow, quick, inertia, reach, x) = side(0), side(0.3)
with {
    speed = slow + si.smooth(ba.tau2pole(inertia), fast) * (quick - slow);
    side(offset) = x : de.fdelay4(512, ma.SR * reach * (1.2 - facing)) * (0.8 + 0.2 * facing)
    with { facing = sin(2 * ma.PI * (os.lf_sawpos(speed) + offset)); };
};
valve = *(1 + 5 * drive) : ma.tanh : /(1 + 2 * drive);
effect = valve : fi.crossover2LR4(800)
    : rotor(0.67, 5.7, 1.6, 0.0002), rotor(0.8, 6.8, 0.5, 0.0004) :> _, _;
