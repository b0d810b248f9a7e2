/** What an MCP client tells its model about this server. Clients cut it at 2 KB. */
export const instructions = `\
Famulus is a Faust workbench that you share with a person, and maybe other assistants. The person \
sees your edits at once and is listening, so start quiet. You cannot hear: Famulus measures for you.

The loop:
1. Look: get_state, list_files, and get_view_content with view "dsp" for the text, which others may \
have changed.
2. Edit: submit a whole program, or edit_code for a small change. Code that does not compile is no \
tool error: "diagnostics" gives the line and a hint.
3. Listen: pass listen: true with the edit, or call listen. It plays the patch offline and gives a \
summary and issues with their fixes. For an effect, use measure_response. To match a recording or a \
figure, make the numbers sliders and let evolve find them.
4. undo what got worse, with mine: true, since the history is shared.
5. Keep what is good: save_preset, save, get_share_link.

Give your filename in every call about a patch. Without it the call acts on the active patch, which \
anyone can change.

For Faust files in a folder on disk, call open_project. Then edit with your own tools or with these: \
both sides stay in step.

Every rendering tool takes the same "take": notes, paramSetup, script, input, durationMs. A take \
changes nothing; set_run_params changes what the person hears. Name a control by its path or a \
unique end of it ("cutoff").

In Faust: start with import("stdfaust.lib"); look names up with search_faust_lib and \
get_faust_symbol instead of guessing. ":" needs equal channel counts, "<:" spreads, ":>" mixes, and \
"," binds tighter than all three. Each _ is a new input. Feedback is ~. Filter orders and par \
counts are constants. Controls named freq, gain and gate are played by notes; put the gate through \
an envelope.

A failure is {code, message, hint}, and the hint names the fix. Audio comes back as a path. \
Read get_onboarding_guide before your first patch: it has starters and the usual mistakes.`;
