/** What an MCP client tells its model about this server. Clients cut it at 2 KB. */
export const instructions = `\
Famulus is a Faust workbench that you share with a person, and maybe other assistants. The person \
sees and hears your edits at once, so start quiet. You cannot hear: Famulus measures for you. Read \
get_onboarding_guide before your first patch or song.

The loop:
1. Look: list_files, and get_view_content with view "dsp" for a text, which others may have changed.
2. Edit: submit a whole program, or edit_code for a small change. Code that does not compile is no \
tool error: "diagnostics" gives the line and a hint.
3. Listen: pass listen: true with the edit, or call listen. It plays offline, and gives a summary \
and issues with their fixes. Its probe traces inner signals.
4. undo what got worse, with mine: true, since the history is shared.
Always give filename: anyone can change which patch is active.

Other jobs:
- Faust files on disk: open_project, then edit with your tools or these. Both sides stay in step.
- An instrument from a recording: remake. To match figures, make sliders and let evolve set them.
- An effect: measure_response. Before you finish: scan_params, and scan_notes for an instrument.
- A song: new_song, one run_script for its parts and mix, then render_song to hear it.
- To hand over: save, get_share_link, or export_plugin for a DAW.

A "take" is what a tool plays: notes, paramSetup, script, input, durationMs. It changes nothing; \
set_run_params changes what the person hears. Name a control by the end of its path ("cutoff").

In Faust: import("stdfaust.lib"); look names up with search_faust_lib and get_faust_symbol, never \
guess. ":" needs equal channel counts, "<:" spreads, ":>" mixes, and "," binds tighter than all \
three. Each _ is a new input. Feedback is ~. Notes play the controls freq, gain and gate; put the \
gate through an envelope.

A failure is {code, message, hint}; the hint names the fix. While a status is "running", call \
get_job with waitMs. Give absolute paths.`;
