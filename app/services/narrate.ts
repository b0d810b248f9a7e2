import type { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import { type Args, type Reply, type ToolName, tools } from '../../shared/contract/tools';
import type { Actor } from '../../shared/contract/tools/fields';
import { songTools } from '../../shared/contract/tools/songs';
import { noteName } from '../../shared/engine/analysis/notes';

const viewWords = {
  dsp: ['the code', 'Listen'],
  run: ['the live spectrum', 'Run'],
  svg: ['the block diagram', 'Diagram'],
  signals: ['the signal graph', 'Signals'],
  tasks: ['the task graph', 'Tasks'],
} as const;

const sayIssues = ({ length }: unknown[]) =>
  ['no issues', 'one issue'][length] ?? `${length} issues`;
const opened = (_args: unknown, { filename }: { filename: string | null }) =>
  filename === null ? 'closed the patch' : `opened ${filename}`;
const played = ({ note }: { note: number }) => `played ${noteName(note)}`;
const lookedUp = ({ symbol }: { symbol: string }) => `looked up ${symbol}`;
const submitted = (_args: unknown, { filename, persisted, diagnostics }: Reply<'submit'>) =>
  persisted
    ? `submitted ${filename} unchanged`
    : `tried code for ${filename} that does not compile: ${diagnostics[0]?.message ?? ''}`;

/** What a command did, where it made no undo step to say so. One not listed is told by its name. */
const phrases: { [Name in ToolName]?: (args: Args<Name>, reply: Reply<Name>) => string } = {
  submit: submitted,
  edit_code: submitted,
  bake_values: () => 'found no value to write into the code',
  undo: (_args, { label }) => `undid “${label}”`,
  redo: (_args, { label }) => `redid “${label}”`,
  set_session: opened,
  prev_session: opened,
  next_session: opened,
  set_session_order: ({ order }) => `ordered the list by ${order === 'usage' ? 'usage' : 'time'}`,
  set_view: ({ view }) => `showed the ${viewWords[view][1]} view`,
  get_view_content: (_args, { view }) => `read ${viewWords[view][0]}`,
  get_state: () => 'looked at what is open',
  get_run_ui: () => 'read the controls',
  get_run_params: () => "read the controls' values",
  get_spectrum: () => 'read the live spectrum',
  listen: (_args, { score, issues }) => `listened: verdict ${score}, ${sayIssues(issues)}`,
  mutate: (_args, { status, candidates }) =>
    status === 'running' ? 'started making variations' : `made ${candidates.length} variations`,
  evolve: (_args, { status, distanceAfter }) =>
    status === 'running' ? 'started evolving' : `evolved to a distance of ${distanceAfter}`,
  remake: (_args, { status, filename }) =>
    status === 'running' ? `started a remake as ${filename}` : `remade ${filename} unchanged`,
  measure_response: () => 'measured the response',
  measure_dynamics: () => 'measured the dynamics',
  scan_params: (_args, { failures }) => `scanned the controls: ${sayIssues(failures)}`,
  scan_notes: (_args, { issues }) => `scanned the keys: ${sayIssues(issues)}`,
  load: (_args, { filename, persisted }) =>
    persisted
      ? `loaded ${filename} unchanged`
      : `tried to load ${filename}, which does not compile`,
  save: ({ path }) => `saved the patch to ${path}`,
  open_project: (_args, { path }) => `opened the project ${path}`,
  close_project: (_args, { path }) => `closed the project ${path}`,
  restore_file: ({ filename }) => `brought back ${filename}`,
  get_share_link: () => 'made a share link',
  export_plugin: (_args, { name, path }) => `exported the plugin ${name} to ${path}`,
  export_workspace: () => 'exported the workspace',
  merge_workspace: () => 'had no new work to bring over',
  get_job: () => 'checked on the search',
  cancel_job: () => 'stopped the search',
  get_song: (_args, { filename }) => `read ${filename}`,
  render_song: (_args, { filename, report }) =>
    report
      ? `rendered ${filename}: verdict ${report.score}, ${sayIssues(report.issues)}`
      : `waited for the render of ${filename}`,
  render_audio: () => 'rendered the patch',
  run_audio: (_args, { state }) => `turned the sound ${state}`,
  run_transport: ({ action }) =>
    `${{ start: 'started', stop: 'stopped', toggle: 'toggled' }[action]} the sound`,
  set_input: (_args, { input }) => `set the input to ${input.name ?? input.type}`,
  record: ({ state }) => `${state === 'on' ? 'started' : 'stopped'} recording`,
  trigger_button: ({ path }) => `pressed ${baseName(path)}`,
  trigger_button_and_get_spectrum: ({ path }) => `pressed ${baseName(path)}`,
  midi_note_on: played,
  midi_note_pulse: played,
  midi_note_on_and_get_spectrum: played,
  midi_note_pulse_and_get_spectrum: played,
  midi_note_off: ({ note }) => `let go of ${noteName(note)}`,
  midi_note_off_and_get_spectrum: ({ note }) => `let go of ${noteName(note)}`,
  search_faust_lib: ({ query }) => `searched the libraries for “${query}”`,
  get_faust_symbol: lookedUp,
  explain_faust_symbol_for_goal: lookedUp,
};

/** The parts of a gesture are not logged: its undo step is. */
const gestureTools: ReadonlySet<ToolName> = new Set<ToolName>([
  'set_draft',
  'move_params',
  'hold_button',
  'send_midi',
  'all_notes_off',
  'sync_project',
]);

/** Of the person's commands that make no undo step, only these are logged. */
const loggedForPerson: ReadonlySet<ToolName> = new Set<ToolName>(['undo', 'redo', 'record']);

function byName(name: ToolName): string {
  const words = name.replaceAll('_', ' ');
  if (words.startsWith('get ')) return words.replace('get', 'read the');
  return words.startsWith('list ') ? words.replace('list', 'listed the') : `used ${name}`;
}

/** What the activity log says of a command that made no step; null for nothing. */
export function describeCall(
  name: ToolName,
  actor: Actor,
  args: unknown,
  reply: object,
): string | null {
  if (gestureTools.has(name) || (actor.kind === 'person' && !loggedForPerson.has(name)))
    return null;
  const phrase = phrases[name] as ((args: unknown, reply: object) => string) | undefined;
  if (phrase) return phrase(args, reply);
  if (Object.hasOwn(songTools, name) && 'changed' in reply)
    return `${byName(name)}, which changed nothing`;
  const hasSummary = 'summary' in reply && typeof reply.summary === 'string';
  return hasSummary ? `${byName(name)}: ${String(reply.summary)}` : byName(name);
}

/** What it says of one that failed; null for nothing. */
export function describeFailedCall(
  name: ToolName,
  actor: Actor,
  { code, message }: Failure,
): string | null {
  const isIncidental = tools[name].access === 'reads' || code === 'cancelled';
  if (gestureTools.has(name) || (actor.kind === 'person' && isIncidental)) return null;
  return actor.kind === 'person' ? `hit a problem: ${message}` : `tried ${name}: ${message}`;
}
