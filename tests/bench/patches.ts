const synth = (gate: string) => `freq = hslider("freq", 220, 20, 2000, 0.01);
  envelope = en.adsr(0.01, 0.2, 0.6, 0.3, ${gate});
  process = os.sawtooth(freq) + os.sawtooth(freq * 1.005)
    : fi.resonlp(400 + 2000 * envelope, 2, 0.2) : ma.tanh * envelope <: _, _;`;

/** Each round has a text of its own, so that no cache answers. */
const patch = (name: string, body: string, voices = 0) => ({
  name,
  voices,
  code: (round = 0) => `import("stdfaust.lib");\ndeclare turn "${round}";\n${body}`,
});

/** What the benchmarks play. All but the last sound by themselves. */
export const patches = {
  sine: patch('a sine', 'process = os.osc(440);'),
  synth: patch('a small synth', synth('1')),
  ladder: patch(
    'a ladder filter',
    'process = os.sawtooth(110) : ve.moogLadder(0.5 + 0.2 * os.osc(1), 5);',
  ),
  reverb: patch('dm.zita_light', 'process = no.noise <: dm.zita_light;'),
  violin: patch('a physical model', 'process = pm.violinModel(pm.f2l(440), 0.5, 0.1, 0.7);'),
  voices: patch('8 voices', synth('button("gate")'), 8),
};

export const chordOf = (voices: number) => Array.from({ length: voices }, (_, i) => 48 + 3 * i);
