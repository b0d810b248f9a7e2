/** What an MCP client tells its model about this server. Clients cut it at 2 KB. */
export const instructions = `\
Famulus is a Faust workbench that you share with a person: they see your edits at once and hear \
the patch; you cannot hear, so Famulus measures for you.

The loop:
1. get_state shows the active patch; get_view_content with view "dsp" gives its text. The person \
may have changed it since you last looked.
2. submit a whole program under a filename, or edit_code for a small change. Code that does not \
compile is no tool error: read "diagnostics". Pass listen: true to get a verdict in the same call.
3. listen plays the patch offline and gives a summary, issues with fixes, and a picture. For an \
effect, use measure_response. render_audio gives raw measurements or a WAV file.
4. set_run_params changes what the person hears. undo takes back the last step, whoever made it.

Look names up with search_faust_lib and get_faust_symbol before you guess. Start programs with \
import("stdfaust.lib"); give an instrument the controls freq, gain and gate, so that notes play it.

Every rendering tool takes the same "take": notes, paramSetup, script, input, durationMs. A \
control is named by its path or by a unique end of it ("cutoff").

A failure is {code, message, hint}: the hint names the fix. Audio comes back as a path, never \
inline. get_onboarding_guide says more.`;
