// What the commands need for imports and exports, as one module that is loaded when first needed.
export { defaultTitle } from '../../shared/engine/plugin/export';
export { exportWav, packWasm } from './exports';
export { writeArchive } from './formats/archive';
export { ideLink } from './formats/links';
export { writeFragment } from './formats/share-link';
export { packZip } from './formats/zip';
export { importBundle } from './import-bundle';
export { readChanges, readFromLink, readFromPath } from './incoming';
export { leaveProjects, packPatch, packWorkspace } from './pack';
export { startPluginExport, zipPluginSource } from './plugin';
export { addExamples, packSong } from './songs';
export { save } from './save';
export { packWebApp } from './web-app/pack';
