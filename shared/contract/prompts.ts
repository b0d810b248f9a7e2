import { z } from 'zod';

/** A job that a person can start from their client's menu. `write` gives the model its brief. */
interface Prompt {
  title: string;
  description: string;
  argsSchema: z.ZodObject<Record<string, z.ZodOptional<z.ZodString>>>;
  write: (args: Record<string, string | undefined>) => string;
}

/** No argument is required, since the person may have said it all in the conversation. */
const optional = (description: string) => z.string().optional().describe(description);

/** A line for what the person gave, or what to do without it. */
const given = (label: string, value: string | undefined, otherwise: string) =>
  `${label}: ${value?.trim() || otherwise}`;

/** Marks a description that may be only the first word of what the person typed. */
const inWords = (value: string | undefined) =>
  value && /^\S+$/.test(value) ? `${value} (if my client has cut this to one word, ask me)` : value;

const fromConversation = 'as I have said in this conversation. If I have not, ask me.';

const report = 'Tell me what you measured, briefly and in the words of a musician.';

/** The main jobs, by the names under which MCP lists them. */
export const prompts: Record<string, Prompt> = {
  design_sound: {
    title: 'Design a sound',
    description:
      'Write an instrument or an effect from your words, and check it until it is clean.',
    argsSchema: z.object({ sound: optional('What it should sound like.') }),
    write: ({ sound }) => `\
Design a sound in Famulus.
${given('The sound', inWords(sound), fromConversation)}

1. Read get_onboarding_guide. Find the parts with search_faust_lib and get_faust_symbol.
2. submit a small patch under a new filename, with listen: true. Give it the few controls that I \
would want to turn, with units.
3. Hold the summary against my words. Change one thing at a time with edit_code, and undo what got \
worse. For a figure such as brightness or attack, give evolve goals rather than guess.
4. Before you call it done: for an instrument, listen to a chord and call scan_notes; for an effect, \
measure_response. Then scan_params.
5. Play it for me with midi_note_pulse or run_audio, and keep two or three settings with save_preset.

${report}`,
  },
  remake: {
    title: 'Remake a recording',
    description: 'Turn a recording of one note or hit into an instrument that you can play.',
    argsSchema: z.object({
      recording: optional('Its path, or the name of a sound in the workspace.'),
    }),
    write: ({ recording }) => `\
Remake a recording as an instrument in Famulus.
${given('The recording', recording, `the one that I have named. If I have not, look in list_files, and ask me.`)}

1. Call remake with its path, or with sound if it is in the workspace. While status is "running", \
call get_job. If it heard the wrong note, call it again with note.
2. Read differences and the picture, then the code with get_view_content (view "dsp").
3. Mend the largest difference with edit_code, or with evolve and the recording as its target. \
analyze_audio with compare: true and the fields of remake's take gives a distance: measure it \
before and after, and undo what raised it. bake_values keeps a fit.
4. scan_notes checks the rest of the keyboard. Play it for me with midi_note_pulse.

${report} Say what still differs.`,
  },
  debug: {
    title: 'Find a fault',
    description:
      'Find why a patch clicks, clips, blows up, is silent or does not compile, and mend it.',
    argsSchema: z.object({
      filename: optional('The patch. Default: the one that is open.'),
      symptom: optional('What you hear, and when.'),
    }),
    write: ({ filename, symptom }) => `\
Find and mend a fault in Famulus.
${given('The patch', filename, 'the active one, which get_state names.')}
${given('The symptom', inWords(symptom), 'as I have said in this conversation, or else whatever listen finds.')}

1. Read the code with get_view_content (view "dsp"). If it does not compile, listen gives the line.
2. Make the fault show in listen, with the notes, paramSetup or input that bring it on. If it will \
not, scan_params and scan_notes look for the settings and notes at which the patch breaks.
3. Find where it begins: give listen the names of inner signals as probe. The earliest NaN, or the \
first range that is out of bounds, is the place.
4. Mend the cause, with the smallest edit_code. A limiter at the end only hides it.
5. listen again with the same take. Then compare with the version before, on a take that was fine, to \
show that the rest sounds as it did.

Tell me the cause, the line, and what you measured before and after.`,
  },
  make_demo: {
    title: 'Make a demo',
    description: 'Write a short song that shows off your patches, and mix it.',
    argsSchema: z.object({ idea: optional('The style, the mood, and the patches to feature.') }),
    write: ({ idea }) => `\
Make a demo song of 8 to 16 bars in Famulus.
${given('The idea', inWords(idea), 'as I have said in this conversation, or else one that suits the active patch.')}

1. list_files shows my patches. listen to those that you mean to feature. Drums, a bass and more are \
bundled, and get_song lists them.
2. Call new_song with a tempo and a key. Then one run_script sets the chords, the sections and the \
parts; get_onboarding_guide has one to start from.
3. Call render_song. Read each track's loudness and the issues, then mend the mix with run_script, until \
the featured patch leads and nothing masks it.
4. Give me the path of the WAV. save writes the song with its stems and MIDI, if I ask for them.

${report}`,
  },
};
