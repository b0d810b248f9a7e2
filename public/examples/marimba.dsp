// A struck bar, as four resonators that a mallet sets ringing.
declare options "[midi:on][nvoices:12]";
import("stdfaust.lib");

freq = hslider("freq[unit:Hz][scale:log]", 261.63, 27.5, 4200, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");

bar(x)   = hgroup("[1]Bar", x);
material = bar(nentry("[1]Material[style:menu{'Rosewood':0;'Aluminium':1;'Glass':2}]", 0, 0, 2, 1));
hardness = bar(hslider("[2]Mallet[style:knob][tooltip:From yarn to hard rubber]", 0.55, 0, 1, 0.01));
decay    = bar(hslider("[3]Decay[unit:s][scale:log][style:knob]", 1.6, 0.2, 5, 0.01));

room = hslider("h:[2]Room/Amount[style:knob]", 0.25, 0, 1, 0.01) : si.smoo;

// Makers carve wood and metal until the second mode lies two octaves up. Glass is left plain.
ratio(i) = select3(material,
    ba.take(i + 1, (1, 4, 9.9, 17.2)),
    ba.take(i + 1, (1, 4, 10.1, 18.4)),
    ba.take(i + 1, (1, 2.76, 5.4, 8.93)));
// Wood swallows its high modes far sooner than metal does.
ring(i) = decay * sqrt(261.63 / freq) * select3(material, 1, 3, 2)
    / ratio(i) ^ select3(material, 1.1, 0.7, 0.5);

mode(i) = pm.modeFilter(min(hz, 18000), ring(i), (hz < 18000) / (1 + i * 0.5))
with { hz = freq * ratio(i); };

// A harder blow is a shorter one, and so reaches higher modes.
mallet = (gate > gate') * gain : fi.lowpass(2, min(freq * 2 ^ (0.5 + 3 * hardness * gain), 16000));

process = mallet <: sum(i, 4, mode(i)) * 0.15;

reverb = re.zita_rev1_stereo(20, 200, 5000, 1.6, 1.8, 96000) : *(room), *(room);
// Bars that are struck together peak together, so tanh rounds off the loudest chords.
effect = ma.tanh * 0.85 <: _, _, reverb :> _, _;
