/** The text of `famulus --help`. */
export const help = `\
Famulus: a Faust workbench that you share with your assistants.

Usage
  famulus [studio]                      Serve the app and open it
  famulus serve                         Serve the app, the HTTP API and MCP; open nothing
  famulus mcp                           Speak MCP on stdio; join the Famulus on the port, or host
  famulus render FILE.dsp -o OUT.wav    Render a patch to a WAV file
  famulus render FILE.song -o OUT.wav   Render a song, and with --stems DIR its tracks too
  famulus check FILE.dsp|DIR...         Compile and listen; exit 1 on an error or a severe issue
  famulus remake SOUND... -o OUT.dsp    Make an instrument that sounds like a recording
  famulus export FILE.dsp -o DIR        Make a VST3, CLAP, LV2 or AU plugin of a patch
  famulus doctor                        Check this machine, and print MCP settings to paste

Options
  --project DIR          Keep DIR and the workspace in step, both ways
  --port N               The port, 7777 by default. Each port has a workspace of its own
  --tab MODE             When a call finds no tab: auto, open, headless or none
  --data-dir DIR         Where the headless tab keeps its workspace
  --token T              Require this token of every client (or FAMULUS_TOKEN)
  --host H, --public     Listen on H, or everywhere, too; makes a token if none is given
  --files DIR            Read and write only under DIR; repeatable
  --allow-origin O       Let a copy of the app that is hosted at O connect; repeatable
  --url U                mcp: use the Famulus at U, and never host
  --tools lean           List at most 40 tools
  --no-auto-render       Make no verdict after each edit
  --request-timeout T    Cancel a call after T (50s)
  --ws-addr HOST:PORT    The same as --host and --port
  --debug                Log each call, and the headless tab's errors
  -h, --help             Show this text
  -v, --version          Show the version

Options of render and check
  -o, --output FILE      render: the WAV to write; FILE.wav here by default
  --stems DIR            render: a song's tracks and buses, as 24-bit WAVs in DIR
  --json                 Print the result as JSON
  --duration T           Seconds, or a time such as 500ms
  --rate HZ              The sample rate (48000)
  --set PATH=VALUE       Set a control; repeatable
  --note N[@AT][+HOLD]   Play a note (60, C4, F#3), with times as in --duration; repeatable
  --input SOURCE         silence, impulse, noise, sweep, phrase, sine[:HZ], constant:N or a sound
                         file; once for all inputs, or once for each
  --saved                Start from the values in the patch's saved folder
  --preset NAME          Start from a preset in the patch's saved folder
  -I, --include DIR      Look for libraries and sounds in DIR too; repeatable
  --double               Compile in double precision
  --compile-timeout T    Stop a compile after T (30s)
  -j, --jobs N           check: how many files at once; by default one for each core
  --baseline DIR         check: exit 1 if a sound is not the one that is kept in DIR
  --update               check: write the baselines that are missing or differ
  --tolerance DB         check: the residual that still counts as the same (-80)

Options of remake, beside -o and --json
  --note N               The recording's note (60, C4), if it is heard wrongly; once for each
  --velocity V           How hard it was played, from 0.01 to 1; once for each
  --model M              auto, partials or classic
  --seed N               Another search of the classic synths (1)

Options of export, beside --set, --saved, --preset, -I, --double and --json
  -o, --output DIR       The source folder to write; FILE-plugin here by default
  --format LIST          Of vst3, clap, lv2 and au; by default all that this system builds
  --name NAME            The plugin's name, by which songs find it; by default the patch's
  --source-only          Write the folder, and build nothing
  --install              Copy what was built to your plugin folders

FAMULUS_CHROME names the browser for headless tabs, and BROWSER the one to open.`;
