// All that shares, imports and exports, as one module that is loaded when first needed.
import './sharing.css';

export {
  exportDiagram,
  exportFolder,
  exportPlugin,
  exportSignals,
  exportSource,
  exportTasks,
  exportWasm,
  exportWebApp,
  exportWorkspace,
} from './exports';
export { addSound, importFiles, importText, openExampleSong } from './imports';
export { askForLink, openAddress, openLink } from './open-link';
export { showShare } from './Share';
export { exportSongFolder, exportSongMidi, exportSongWav } from './song-exports';
export { showStorage } from './Storage';
export { showWavExport } from './WavExport';
