// A tape echo that bounces between left and right. Each repeat is darker and a little less steady.
import("stdfaust.lib");

echo(x)  = hgroup("[1]Echo", x);
time     = echo(hslider("[1]Time[unit:ms][scale:log][style:knob]", 330, 40, 1200, 1)) / 1000;
feedback = echo(hslider("[2]Feedback[style:knob]", 0.5, 0, 0.95, 0.01)) : si.smoo;
mix      = echo(hslider("[3]Mix[unit:%][style:knob]", 35, 0, 100, 1)) / 100 : si.smoo;

tape(x) = hgroup("[2]Tape", x);
tone    = tape(hslider("[1]Tone[unit:Hz][scale:log][style:knob]", 3200, 600, 12000, 1));
wow     = tape(hslider("[2]Wow[style:knob]", 0.25, 0, 1, 0.01)) : si.smoo;

// The motor takes a while to reach a new speed, which bends the pitch. It starts at full speed.
motor = time : si.smooth(ba.tau2pole(0.2) * 1');
wobble = wow * (0.0015 * os.osc(0.6) + 0.0001 * os.osc(6.3));
head = de.fdelay4(262144, (motor + wobble) * ma.SR)
    : fi.lowpass(2, tone) : fi.highpass(1, 110) : ma.tanh;

// The right head reads what the left one played, and feeds it back to the left.
bounce = (+ : head <: _, (*(sqrt(feedback)) : head) : ro.cross(2)) ~ *(sqrt(feedback)) : ro.cross(2);

process = ef.dryWetMixer(mix, + : *(0.5) : bounce);
