import { baseName, splitExtension } from '../../../shared/contract/filenames';
import { bundleDiagrams } from '../../../shared/engine/compiler/drawings/diagrams';
import { namesForDisk } from '../../../shared/contract/disk-names';
import { packZip } from '../../exchange/formats/zip';
import { MemoryFiles } from '../../exchange/memory-files';
import { activePatch, namePatch, requireSession } from '../../workspace/sessions';
import { download } from '../kit/download';
import { notify } from '../kit/toasts';
import type { Studio } from '../studio';
import { setLastBackup } from './backup';
import { askingOfDrafts } from './drafts';

const zipType = 'application/zip';

/** `horn` for the patch `brass/horn.dsp`, with which a download's name begins. */
export const patchStem = ({ store }: Studio): string =>
  splitExtension(baseName(requireSession(store.workspace, {}, activePatch).filename))[0];

/** Shows the first of an export's warnings. */
export function warn(warnings: string[]): void {
  if (warnings.length > 0) notify(warnings.slice(0, 3).join(' '));
}

/** Downloads the zip that a command writes. */
async function downloadZip(
  { run }: Studio,
  command: 'export_wasm' | 'export_web_app' | 'export_workspace',
  path: string,
): Promise<void> {
  const files = new MemoryFiles();
  warn((await run(command, { path }, { files })).warnings);
  for (const [name, bytes] of files.written) download(name, bytes, zipType);
}

/** The text as the editor shows it, with any typing that is not committed. */
export async function exportSource({ store, drafts, texts }: Studio): Promise<void> {
  const session = requireSession(store.workspace, {});
  const text = drafts.textOf(session) ?? (await texts.get(session.sha1));
  download(baseName(session.filename), text);
}

const exportView = (view: 'signals' | 'tasks', ending: string) =>
  askingOfDrafts(async (studio) => {
    const name = patchStem(studio) + ending;
    const { content, mime } = await studio.run('get_view_content', { view });
    if (typeof content === 'string') download(name, content, mime);
  });

export const exportDiagram = askingOfDrafts(async (studio) => {
  const name = `${patchStem(studio)}.svg`;
  const diagrams = await studio.run('draw_diagrams', {});
  download(name, bundleDiagrams(diagrams, 'process.svg'), 'image/svg+xml');
});
export const exportSignals = exportView('signals', '-signals.dot');
export const exportTasks = exportView('tasks', '-tasks.dot');

export const exportWasm = askingOfDrafts((studio) =>
  downloadZip(studio, 'export_wasm', `${patchStem(studio)}-wasm.zip`),
);

export const exportWebApp = askingOfDrafts((studio) =>
  downloadZip(studio, 'export_web_app', `${patchStem(studio)}-app.zip`),
);

export const exportPlugin = askingOfDrafts(async ({ run }) => {
  const { name, zip, warnings } = await run('export_plugin_zip', {});
  download(`${name}.zip`, zip, zipType);
  notify(
    `${name}.zip is the source of a VST3, CLAP, LV2 or AU plugin. Its README says how to build it, on this computer or on GitHub.`,
  );
  warn(warnings);
});

/** The folder that `save` writes, zipped. */
export const exportFolder = askingOfDrafts(async (studio) => {
  // During a job, `save` would answer before it has written the audio.
  await studio.jobs.idle();
  const stem = patchStem(studio);
  const files = new MemoryFiles();
  const path = `${namesForDisk([stem]).get(stem) ?? stem}/`;
  warn(
    (await studio.run('save', { path, ...namePatch(studio.store.workspace) }, { files })).warnings,
  );
  download(`${stem}.zip`, await packZip(files.written), zipType);
});

/** Downloads a backup, drafts included. */
export async function exportWorkspace(studio: Studio): Promise<void> {
  const now = new Date();
  // Sweden writes a local date as ISO 8601 does.
  const name = `famulus-${now.toLocaleDateString('sv')}.zip`;
  await downloadZip(studio, 'export_workspace', name);
  setLastBackup(now.getTime());
}
