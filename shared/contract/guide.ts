import type { Reply } from './tools';

const instrument = `declare options "[midi:on][nvoices:8]";
import("stdfaust.lib");
freq = hslider("freq", 220, 20, 8000, 0.01);
gain = hslider("gain", 0.8, 0, 1, 0.01);
gate = button("gate");
cutoff = hslider("cutoff[unit:Hz][scale:log]", 1800, 100, 12000, 1);
process = os.sawtooth(freq) : fi.lowpass(2, cutoff) * en.adsr(0.01, 0.2, 0.6, 0.3, gate) * gain * 0.2;
effect = _ <: _, _;
`;

const effect = `import("stdfaust.lib");
time = hslider("time[unit:s]", 0.3, 0.01, 1, 0.001);
feedback = hslider("feedback", 0.4, 0, 0.9, 0.01) : si.smoo;
process = par(i, 2, ef.echo(1, time, feedback));
`;

const song = `set_progression({chords: ["i", "VI", "III", "VII"]});
set_drum_pattern({track: "drums", patch: "kit.dsp", note: 36, steps: "X...x..."});
set_drum_pattern({track: "drums", note: 38, steps: "....x..."});
set_part({track: "bass", patch: "bass.dsp", play: "roots", rhythm: "x..x..x-"});
set_part({track: "keys", patch: "epiano.dsp", play: "chords"});
set_mix({track: "keys", sends: {"hall.dsp": -12}});
set_mix({track: "master", loudness: -14});
`;

/** What models get wrong in Faust. Each text is a whole patch once stdfaust.lib is imported. */
const mistakes = [
  {
    why: 'Library functions need their prefix, and names cannot be guessed.',
    wrong: 'process = os.sine(440) : lowpass(2, 800);',
    right: 'process = os.osc(440) : fi.lowpass(2, 800);',
  },
  {
    why: '":" needs equal counts. "<:" spreads a signal and ":>" mixes down.',
    wrong: 'process = no.noise : re.stereo_freeverb(0.8, 0.5, 0.5, 23);',
    right: 'process = no.noise <: re.stereo_freeverb(0.8, 0.5, 0.5, 23);',
  },
  {
    why: '"," binds tighter than ":", so parallel chains need parentheses.',
    wrong: 'process = no.noise : *(0.1), os.osc(440) : *(0.2);',
    right: 'process = (no.noise : *(0.1)), (os.osc(440) : *(0.2));',
  },
  {
    why: 'Each _ is a new input. Name a signal to use it twice.',
    wrong: 'process = _ + (_ : de.delay(4800, 2400));',
    right: 'process(x) = x + (x : de.delay(4800, 2400));',
  },
  {
    why: 'Nothing is assigned twice. Feedback is ~, which adds one sample of delay.',
    wrong: "y(x) = x + 0.5 * y(x)'; process = y;",
    right: 'process = + ~ *(0.5);',
  },
  {
    why: "A filter's order and the count of par, seq or sum are constants.",
    wrong: 'process = fi.lowpass(nentry("order", 2, 1, 4, 1), 800);',
    right: 'process = fi.lowpass(2, hslider("cutoff", 800, 20, 8000, 1));',
  },
  {
    why: 'A delay counts samples, up to a constant maximum. fdelay if it moves.',
    wrong: 'process = de.delay(1, 0.25);',
    right: 'process = de.fdelay(96000, 0.25 * ma.SR);',
  },
  {
    why: 'select2 gives its first signal when the condition is 0; ba.if reads as usual. There is no ?: or if.',
    wrong: 'process = select2(1 > 0, 0.5, 0);',
    right: 'process = ba.if(1 > 0, 0.5, 0);',
  },
  {
    why: '-(x) subtracts x from an input; it does not negate.',
    wrong: 'process = -(os.osc(440));',
    right: 'process = 0 - os.osc(440);',
  },
  {
    why: 'Counters start at 0, but ba.take counts from 1.',
    wrong: 'process = sum(i, 2, os.osc(ba.take(i, (220, 330))) / 4);',
    right: 'process = sum(i, 2, os.osc(ba.take(i + 1, (220, 330))) / 4);',
  },
  {
    why: 'A slider takes label, default, min, max, step.',
    wrong: 'process = os.osc(hslider("freq", 20, 2000, 440, 1));',
    right: 'process = os.osc(hslider("freq", 440, 20, 2000, 1));',
  },
  {
    why: 'sum, prod, min, max, int, control and the two-letter prefixes are taken.',
    wrong: 'db = -6; process = *(ba.db2linear(db));',
    right: 'levelDb = -6; process = *(ba.db2linear(levelDb));',
  },
  {
    why: 'A bare gate clicks. An envelope takes seconds, and the gate last.',
    wrong: 'process = os.osc(440) * button("gate");',
    right: 'process = os.osc(440) * en.adsr(0.005, 0.1, 0.7, 0.3, button("gate"));',
  },
  {
    why: 'os.lf_* waves alias at audio rates: they are LFOs.',
    wrong: 'process = os.lf_saw(3000) * 0.2;',
    right: 'process = os.sawtooth(3000) * 0.2;',
  },
  {
    why: 'si.smoo rises from 0, so a smoothed cutoff or divisor starts at 0: bound it.',
    wrong: 'process = 1 / (hslider("size", 1, 0.5, 2, 0.01) : si.smoo);',
    right: 'process = 1 / (hslider("size", 1, 0.5, 2, 0.01) : si.smoo : max(0.5));',
  },
];

/** The reply of `get_onboarding_guide`. */
export const guide: Reply<'get_onboarding_guide'> = {
  goals: [
    'Make the sound that the person asks for, in the patch that you share with them.',
    'You cannot hear: trust measurements over what the code seems to say, and the person over both.',
  ],
  prerequisites: [
    'None. A tab opens by itself, and rendering needs no live audio.',
    'If a live tool answers audio_locked, ask the person to click where the hint says.',
  ],
  workflow: [
    'Look: get_state, then get_view_content with view "dsp". The person may have edited since your last call.',
    'Edit: submit a whole patch under a filename, or edit_code for a small change. One idea at a time, with a label.',
    'Listen: pass listen: true with the edit. Read summary and issues, and what changed since the last version.',
    'Undo what got worse, rather than patching over it. With mine: true, undo never takes the step of another.',
    'Keep: save_preset for values, save for files on disk, get_share_link for a link, export_plugin for a DAW.',
  ],
  toolHints: {
    listen:
      'A verdict on any patch. Give notes for a chord, input for an effect, paramSetup to try values without changing them, probe to trace inner signals by name and find where a NaN begins.',
    measure_response: "An effect's gain by frequency, latency, RT60, distortion and aliasing.",
    measure_dynamics: "A compressor's, limiter's or gate's curve, threshold, ratio and times.",
    scan_params: 'What each control does, and the settings at which the patch breaks.',
    scan_notes: 'Whether an instrument is in tune, even and stable on every key.',
    compare: 'Whether two versions sound the same, and which costs more. It proves a refactoring.',
    analyze_audio: 'The same report on a recording; with compare, how the patch differs from it.',
    evolve:
      'Do not guess numbers: make them sliders and let it fit them to a recording, to goals, or to a clean verdict. Then mend the code by its atLimit and differences, and evolve again.',
    bake_values:
      'Writes the live values into the code as its defaults, so that a fit travels with it.',
    remake:
      'Start from a recording: it writes a playable instrument that sounds like it, for you to read and change.',
    mutate: 'Random variations of the live values, each described, with the faulty ones dropped.',
    get_job: 'With waitMs, waits for a job that answered "running"; cancel_job stops it.',
    render_audio: 'Raw metrics or a WAV, from default values, the same bytes each time.',
    get_run_params: 'The paths and live values of the controls.',
    set_run_params: 'Moves controls, as one undo step. The person hears it.',
    midi_note_pulse: "Plays a note on the person's speakers.",
    open_project:
      'For Faust files in a folder, such as a git clone. Then edit them with your own tools and listen with filename FOLDER/path: nothing needs submitting. submit, edit_code, rename_file, delete_file and undo change the real files. If a warning tells of a conflict, the disk has won: read the file again.',
    load: 'Copies in a .dsp, a .lib, a sound, a MIDI file, a folder or a link.',
    run_script:
      "After new_song, builds the song in one step: starters.song is its code. Naming a bundled patch adds it. In kit.dsp, 36 is the kick, 38 the snare and 42 the hat. A track plays its patch's live values, so edit the patch and the song follows.",
    render_song: "A song's verdict: each track's loudness, and what masks or clips.",
    export_plugin: 'A VST3, CLAP, LV2 or AU for a DAW. The live values become its defaults.',
  },
  qualityThresholds: {
    issues:
      'Mend each severe one. A milder one may be the intended sound: ask yourself before you change it.',
    truePeakDb: 'Under -1, on a chord too: voices add up.',
    loudnessLufs: 'About -23 to -14 is comfortable.',
  },
  policy: [
    'Give filename in every call about a patch: the person or another assistant may select another at any time.',
    'A person is listening: start quiet, keep feedback under 1, and try risky values with listen before set_run_params.',
    'Build on their edits and values. Do not delete or undo their work unasked.',
    'Name controls freq, gain and gate so that notes play them. effect runs once after the voices, and only with voices.',
    'Code that does not compile is no tool error: diagnostics gives the line and a hint, and the last good sound plays on.',
    'Say what you measured, and never that you heard it.',
  ],
  libraryDiscovery: [
    'search_faust_lib takes names or plain words; get_faust_symbol gives the order of the arguments.',
    'get_faust_examples, where it is listed, gives whole programs that compile.',
    'Prefixes: os oscillators, no noises, en envelopes, fi filters, ve analog filters, de delays, re reverbs, ef effects, co compressors, pm physical models, sy synths, ba basics, si signals, ma maths, ro routing, an analyzers.',
    'Submit a .lib to share code between patches; import it by its filename.',
  ],
  starters: { instrument, effect, song },
  mistakes,
};
