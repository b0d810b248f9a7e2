// The formats in which work leaves and arrives, as one module that is loaded when first needed.
export { readArchive, writeArchive } from './archive';
export { namesForDisk } from './disk-names';
export { readFaustcodeSession } from './faustcode';
export { ideLink, readLink } from './links';
export { folderManifestName, readFolderManifest, writeFolderManifest } from './folder-manifest';
export { writeFragment } from './share-link';
export { decodeTextFile } from '../../../shared/engine/text-file';
export { fetchWebAppRuntime } from './web-app-runtime';
export { packZip } from './zip';
