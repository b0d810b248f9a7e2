// Click Play. Then change a note and press Ctrl-S (Cmd-S on a Mac).
import("stdfaust.lib");

notes = (57, 64, 69, 72, 76, 71, 67, 79);

tempo = hslider("[1]Tempo[unit:bpm][style:knob]", 96, 40, 180, 1);
decay = hslider("[2]Decay[unit:s][style:knob]", 2.5, 0.2, 5, 0.1);
shine = hslider("[3]Shine[style:knob]", 0.4, 0, 1, 0.01);
space = hslider("[4]Space[style:knob]", 0.5, 0, 1, 0.01) : si.smoo;

// Each note has a bar of its own, which rings on under the next.
count = ba.count(notes);
tick = ba.beat(tempo * 2);
step = ((tick : + ~ _) - 1) % count;
bar(hz) = _ <: pm.modeFilter(hz, decay, 0.09)
    + pm.modeFilter(hz * 4, decay / 4, 0.09 * shine);
chime(i) = tick * (step == i) : fi.lowpass(2, 1500)
    : bar(ba.midikey2hz(ba.take(i + 1, notes)))
    : sp.panner(0.3 + 0.4 * (i % 2));

chimes = par(i, count, chime(i)) :> _, _;
hall = re.zita_rev1_stereo(30, 200, 5000, 3, 3.5, 96000)
    : *(space), *(space);

process = hgroup("Chimes", chimes <: _, _, hall :> _, _);
