// Click Play. Then change a note, and press Ctrl-S (Cmd-S on a Mac).
import("stdfaust.lib");

notes = (57, 64, 69, 72, 76, 71, 67, 79);

tempo = hslider("h:Chimes/[1]Tempo[unit:bpm][style:knob]", 96, 40, 180, 1);
decay = hslider("h:Chimes/[2]Decay[unit:s][style:knob]", 2.5, 0.2, 5, 0.1);
shine = hslider("h:Chimes/[3]Shine[style:knob]", 0.4, 0, 1, 0.01);
space = hslider("h:Chimes/[4]Space[style:knob]", 0.5, 0, 1, 0.01) : si.smoo;

// Each note has a bar of its own, which rings on under the next.
count = ba.count(notes);
tick = ba.beat(tempo * 2);
strike(i) = tick * (((tick : + ~ _) - 1) % count == i) : fi.lowpass(2, 1500);
bar(hz) = _ <: pm.modeFilter(hz, decay, 1) + pm.modeFilter(hz * 4, decay / 4, shine);
chime(i) = strike(i) : bar(ba.midikey2hz(ba.take(i + 1, notes))) * 0.09
    : sp.panner(0.3 + 0.4 * (i % 2));

hall = re.zita_rev1_stereo(30, 200, 5000, 3, 3.5, 96000) : *(space), *(space);
process = par(i, count, chime(i)) :> _, _ <: _, _, hall :> _, _;
