import { createMemo } from 'solid-js';
import { activePatch, activeSession, activeSong, activeWork } from '../../workspace/sessions';
import type { Action } from '../kit/actions';
import { openRemake } from '../remake/open';
import { pickFiles, pickFolder } from '../shell/file-actions';
import { useWorkspace } from '../shell/workspace';
import { useStudio, watch, type Studio } from '../studio';

type Sharing = typeof import('./sharing');
type SharingFunction = {
  [Name in keyof Sharing]: Sharing[Name] extends (studio: Studio) => unknown ? Name : never;
}[keyof Sharing];

/** An action whose code is loaded when it first runs, to keep the first page small. */
export const lazily = (studio: Studio, name: SharingFunction) => async () =>
  (await import('./sharing'))[name](studio);

/** The share, import and export actions, for the header and the palette. */
export function createSharingActions() {
  const studio = useStudio();
  const workspace = useWorkspace();
  const offline = watch(studio.offline);
  const hasFile = createMemo(() => activeSession(workspace()) !== undefined);
  const hasPatch = createMemo(() => activePatch(workspace()) !== undefined);
  const action = (title: string, name: SharingFunction, enabled = true): Action => ({
    title,
    disabled: !enabled,
    run: lazily(studio, name),
  });

  const share = () => action('Share a link…', 'showShare', activeWork(workspace()) !== undefined);
  const imports: Action[] = [
    { title: 'Import files…', keys: 'Mod+O', run: () => pickFiles(studio) },
    { title: 'Import a folder…', run: () => pickFolder(studio) },
    action('Open a link…', 'askForLink'),
    { title: 'Remake a recording…', run: () => openRemake(studio) },
  ];
  const ofSong = [
    action('Song audio (WAV)', 'exportSongWav'),
    action('Song notes (MIDI)', 'exportSongMidi'),
    action('Song with its patches and stems (ZIP)', 'exportSongFolder'),
  ];
  const exports = () => [
    ...(activeSong(workspace()) ? ofSong : []),
    action('Audio (WAV)…', 'showWavExport', hasPatch()),
    action('Plugin for a DAW, as source (ZIP)', 'exportPlugin', hasPatch()),
    action('Web app (ZIP)', 'exportWebApp', hasPatch()),
    action('Patch with its files and audio (ZIP)', 'exportFolder', hasPatch()),
    action('Source', 'exportSource', hasFile()),
    action('Whole workspace (ZIP)', 'exportWorkspace'),
    action('WebAssembly with its JSON (ZIP)', 'exportWasm', hasPatch()),
    action('Block diagram (SVG)', 'exportDiagram', hasPatch()),
    action('Signals graph (DOT)', 'exportSignals', hasPatch()),
    action('Tasks graph (DOT)', 'exportTasks', hasPatch()),
  ];
  const all = (): Action[] => [
    share(),
    ...imports,
    ...exports().map((entry) => ({ ...entry, title: `Export: ${entry.title}` })),
    action('Offline use and backups…', 'showStorage'),
    { title: 'Install Famulus', disabled: !offline().install, run: () => offline().install?.() },
    { title: 'Licences', run: () => void window.open('licenses.txt', '_blank', 'noopener') },
  ];
  return { share, imports, exports, all };
}
