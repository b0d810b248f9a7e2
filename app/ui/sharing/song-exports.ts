// The downloads of the song last used.
import { namesForDisk } from '../../../shared/contract/disk-names';
import { baseName, splitExtension } from '../../../shared/contract/filenames';
import { packZip } from '../../exchange/formats/zip';
import { MemoryFiles } from '../../exchange/memory-files';
import { activeSong, requireSession } from '../../workspace/sessions';
import { download } from '../kit/download';
import { showProgress } from '../kit/toasts';
import type { Studio } from '../studio';
import { askingOfDrafts } from './drafts';
import { warn } from './exports';

function findSong({ store }: Studio) {
  const { filename } = requireSession(store.workspace, {}, activeSong);
  return { filename, stem: splitExtension(baseName(filename))[0] };
}

const exportFile = (kind: 'wav' | 'mid', type: string) =>
  askingOfDrafts(async (studio) => {
    const { filename, stem } = findSong(studio);
    const { bytes, warnings } = await showProgress(
      `Exporting ${filename}…`,
      studio.run('export_song', { filename, kind }),
    );
    warn(warnings);
    download(`${stem}.${kind}`, bytes, type);
  }, activeSong);

export const exportSongWav = exportFile('wav', 'audio/wav');
export const exportSongMidi = exportFile('mid', 'audio/midi');

/** The folder that `save` writes, zipped. */
export const exportSongFolder = askingOfDrafts(async (studio) => {
  const { filename, stem } = findSong(studio);
  const files = new MemoryFiles();
  const path = `${namesForDisk([stem]).get(stem) ?? stem}/`;
  const saving = studio.run('save', { path, filename }, { files });
  const zip = saving.then(({ warnings }) => (warn(warnings), packZip(files.written)));
  download(`${stem}.zip`, await showProgress(`Exporting ${filename}…`, zip), 'application/zip');
}, activeSong);
