/** What an MCP client tells its model about this server. Clients cut it at 2 KB. */
export const instructions = `\
Famulus is a Faust workbench that you share with a person. They see your edits at once and are \
listening, so start quiet. You cannot hear: Famulus measures for you.

The loop:
1. Look. get_state shows the active patch; get_view_content with view "dsp" gives its text. The \
person may have changed it since your last call.
2. Edit. submit a whole program under a filename, or edit_code for a small change. Code that does \
not compile is no tool error: "diagnostics" gives the line and a hint.
3. Listen. Pass listen: true with the edit, or call listen: it plays the patch offline and gives a \
summary and issues with their fixes. For an effect, use measure_response. To match a recording or \
reach a figure, make the numbers sliders and let evolve find them.
4. undo what got worse. The history is shared: get_history says whose the last step is.
5. Save what is good: save_preset for values, save for files, get_share_link for a link.

Every rendering tool takes the same "take": notes, paramSetup, script, input, durationMs. A take \
changes nothing; set_run_params changes what the person hears. Name a control by its path or a \
unique end of it ("cutoff").

In Faust: start with import("stdfaust.lib"); look names up with search_faust_lib and \
get_faust_symbol instead of guessing. ":" needs equal channel counts, "<:" spreads, ":>" mixes, and \
"," binds tighter than all three. Each _ is a new input. Feedback is ~. Filter orders and par \
counts are constants. Controls named freq, gain and gate are played by notes; put the gate through \
an envelope.

A failure is {code, message, hint}, and the hint names the fix. Audio comes back as a path. \
get_onboarding_guide has patches to start from and the usual mistakes: read it before your first \
patch.`;
