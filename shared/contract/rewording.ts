// A verdict, a warning or a failure is made once, whoever asked, and speaks of tools and their
// arguments. A person has neither, so it is reworded where it is shown, as a translation would be.

/** Where a person reads. */
export type Surface = 'studio' | 'terminal';

/** What a person reads instead: the same everywhere, or in the studio and at a terminal. */
type Wording = string | [studio: string, terminal: string];

/** By the phrase as the source has it. `…` stands for any text, which is carried over. */
export const rewordings: Record<string, Wording> = {
  // Code
  'search_faust_lib finds a function by what it does.': [
    'Type a prefix with its dot, such as os. or fi., to see what that library has.',
    'faustlibraries.grame.fr lists the functions.',
  ],
  'Mend it with edit_code, or undo.': 'Mend the code.',
  'get_errors says why.': 'The error is shown under the code.',
  'Add the file with load or submit': ['Drop the file on the studio', 'Put it beside the patch'],
  'load the patch again with … in includePaths': [
    'add … to "Include paths" in the menu of a project',
    'give … with -I',
  ],
  'Add it with load, or drop it on the studio; list_sounds gives the names that are there.': [
    'Drop it on the studio, or choose Import. Files lists the sounds that there are.',
    'Put it beside the patch, or give its folder with -I.',
  ],
  'Add it with load, or drop it on the studio': [
    'Drop it on the studio',
    'Put it beside the patch',
  ],

  // How a patch is played
  'Give input, such as {"type": "sine"}.': [
    'Choose an input, such as Sine, at the top of Listen.',
    'Give --input, such as --input sine.',
  ],
  'Give notes, such as [{"note": 60, "holdMs": 500}].': [
    'Choose a note at the top of Listen.',
    'Give --note, such as --note C4+0.5.',
  ],
  'Set it to 1 in script.': ['Press it in Run.', 'Give it the value 1 with --set.'],
  'or set it in paramSetup.': ['or move it in Run.', 'or use --set.'],
  'The notes replace what paramSetup gave': [
    'The notes replace the values of',
    'The notes replace what --set gave',
  ],
  'Give the values that you mean as inputs, such as …, or add:': [
    'Choose "Each input" in Listen, and give those inputs a constant, or add:',
    'Give one --input for each, or add:',
  ],
  'Give {"type": "noise"}, or any other signal, for each input that takes audio.':
    'Choose Noise, or any other signal, for each input that takes audio.',
  'Give input for all of them alike, or inputs with one for each.': [
    'Choose one input for all, or "Each input".',
    'Give one --input for all, or one for each.',
  ],
  'with {"type": "silence"} for any': 'with silence for any',
  'Give it as {"type": "constant", "value": 0.5}.': [
    'Type a number beside Constant.',
    'Give it as --input constant:0.5.',
  ],
  'Give notes and polyVoices to hear it.': [
    'Choose a number under Voices to hear it.',
    'To hear it, give --note, and declare options "[nvoices:8]";',
  ],
  'Give notes if you know better.': [
    'Choose a note at the top of Listen if you know better.',
    'Give --note if you know better.',
  ],
  'Give those notes in the take.': 'Choose those notes at the top of Listen.',
  'Give notes, script or input to play them alike.':
    'Choose a note or an input at the top of Listen to play them alike.',
  'Give a take that makes them sound, such as the one that listen reports.':
    'Choose a note or an input that makes them sound.',
  'Give as input the dry sound': 'In Files, choose "Use as the input" for the dry sound',
  'the take, a preset or the person chose otherwise': 'the take, a preset or you chose otherwise',

  // Measuring
  'Lower durationMs, sampleRate or the number of notes that sound at once.': [
    'Choose a shorter length, or fewer notes at once.',
    'Lower --duration, --rate or the number of notes that sound at once.',
  ],
  'Lower durationMs, sampleRate or channels.': [
    'Choose a shorter length.',
    'Lower --duration or --rate.',
  ],
  'Lower durationMs.': 'Choose a shorter length.',
  'give fewer paths, or a shorter durationMs': 'choose a shorter length',
  'Call listen, with a short durationMs.': 'Open Listen, and choose a short length.',
  'raise step, or shorten durationMs': 'choose fewer keys, or a shorter length',
  'Call measure_response to see': 'The Response tab shows',
  'Call listen to hear it.': 'The Sound tab plays it.',
  'submit that alone as process': 'make that alone the process',
  'Call listen to find out': 'The Sound tab shows',
  'a gate above levelDb': 'a gate above the level of the test',
  'measure_response gives the aliasing by frequency.': [
    'The Response tab of Listen shows the aliasing by frequency.',
    "The studio's Response tab shows the aliasing by frequency.",
  ],
  'Give either the path of a file, or a sound from list_sounds.': 'Choose one recording.',

  // Searches
  'Wait for it with get_job and waitMs, or stop it with cancel_job.':
    'Wait for it, or press Cancel in Activity.',
  ' Wait with get_job and waitMs, or stop it with cancel_job.': '',
  '; a shorter durationMs or a lower sampleRate makes it faster': '',
  '; durationMs allows up to': '; an assistant can compare up to',
  'For an instrument, give releaseMs.': 'For an instrument, give Release.',
  'Give a goal, such as {"centroidHz": 1200}, or leave goals out to get a clean verdict.':
    'Fill in a goal, such as Centroid.',
  'The log has their faults: mend the patch, lower amount, or give fewer paths.':
    'Mend the patch, or lower the amount.',

  // Songs
  'new_song starts one.': '"New song" in the palette starts one.',
  'render_song plays a song and judges it.': 'The Song view plays a song and judges it.',
  ' Call render_song for its verdict.': '',
  'Give it a part with set_part or set_drum_pattern.': [
    'Click its place in the arrangement, and give it notes or steps.',
    'Give it notes or steps.',
  ],
  'Add a track with set_part or set_drum_pattern': 'Add a track',
  'or all with set_mix …, or let': "or the master's level, or let",
  ': set_mix {"track":"master","loudness":-14}.': [
    ': tick "Set the loudness" in the mixer.',
    ': write master: { loudness: -14 }.',
  ],
  'set_mix {"track":"master","loudness":…} holds': "The master's loudness holds",

  // Playing live
  'set_polyphony with 1 or more voices runs it.': 'choose a number under Voices to run it.',
  'set_input feeds them.': 'choose an Input in Run.',
  'save_preset makes one.': '"Save preset" in Run makes one.',
  'Use one of those, or see get_run_params for every path.': 'Use one of those.',
  'until the person has clicked in the Famulus tab': 'until you have clicked in this tab',
  'Ask them to click Play at the top of that tab, then call again. listen and render_audio need no click.':
    'Press Play.',
  'Audio was turned off before the call had finished.': 'Audio was turned off meanwhile.',
  'The person may have pressed Stop. Call again if they should hear it; listen makes no sound.':
    'Press Play to turn it on.',

  // Files and history
  'list_files shows what there is': 'Files shows what there is',
  'list_sessions shows what there is.': 'Files shows what there is.',
  'list_sounds shows what there is.': 'Files lists the sounds that there are.',
  'list_files marks those as `missing`.': 'Files marks those that are missing.',
  'list_files gives the rest.': 'Files shows them all.',
  'Submit one, or pick one with list_sessions and set_session.':
    'Choose one in Files, or make one with "New patch".',
  'Submit one as …/NAME.dsp.': 'Choose "New patch here" in the menu of ….',
  'get_history lists the steps': 'Activity lists the steps',
  'undo brings': 'Undo, in Activity, brings',
  'Undo, and rename with updateImports.': 'Undo it in Activity.',
  'Close it first: call close_project, or stop Famulus.':
    'Stop Famulus, and start it without --project.',
  'To remove the file from the disk, use delete_file.':
    'To remove the file from the disk, choose Delete in its menu.',
  'Only delete_file removes a file.': "Only Delete, in a file's menu, removes it.",
  'To bring one from the disk, give it to load.': 'To bring one from the disk, import it.',
  'Unpack it, and load the': 'Unpack it, and import the',
  'The person has typed over the same code in …. Their text stays in their editor.':
    'You have typed over the same code in …. Your text stays in the editor.',

  // Trying again
  'Call again': 'Try again',
  'call again': 'try again',
  'The call was cancelled.': 'It was cancelled.',
  'The patch changed during the call.': 'The patch changed meanwhile.',
};

const rules = Object.entries(rewordings).map(([phrase, wording]) => ({
  pattern: new RegExp(
    phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '(.{1,400}?)'),
    'g',
  ),
  wording,
}));

/** A message or a hint as a person should read it: with what is on their screen, or with flags. */
export function reword(text: string, surface: Surface): string {
  return rules.reduce((reworded, { pattern, wording }) => {
    const instead = typeof wording === 'string' ? wording : wording[surface === 'studio' ? 0 : 1];
    return reworded.replace(pattern, (_, carried: string) => instead.replace('…', () => carried));
  }, text);
}
