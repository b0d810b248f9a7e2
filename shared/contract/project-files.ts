// Which files of a folder belong to a Faust project.
import { Failure } from './errors';
import { limits } from './limits';

/** A file or a folder in a listing. */
export interface FolderEntry {
  name: string;
  kind: 'file' | 'folder';
  /** In bytes, for a source or a sound; 0 where it is not known. */
  size: number;
  /** Whether it is a symbolic link. */
  link: boolean;
}

/** The endings of the sound files that are looked for. */
export const soundExtensions = 'wav wave aif aiff aifc caf w64 flac mp3 ogg oga opus m4a aac'.split(
  ' ',
);

const soundName = new RegExp(`\\.(${soundExtensions.join('|')})$`, 'i');

/** Whether a name is that of a text: a patch, a library or a song. */
export const isSourceName = (name: string): boolean => /\.(dsp|lib|song)$/i.test(name);

/** Whether a name is that of a song. */
export const isSongName = (name: string): boolean => /\.song$/i.test(name);

/** Whether a name has the ending of a sound file. */
export const isSoundName = (name: string): boolean => soundName.test(name);

/** Whether a file or folder of this name is left out of a project: it is hidden, or a tool's own. */
export const isPassedOver = (name: string): boolean => /^(\.|node_modules$|__MACOSX$)/.test(name);

/** Refuses a folder with more of something than a project may have. */
export function checkProjectSize(folder: string, entries: number, files: number): void {
  const tooMany = (limit: number, what: string) =>
    new Failure(
      'too_large',
      `${folder} holds more than ${limit.toLocaleString('en')} ${what}. Nothing was changed.`,
      'Choose the folder in it that has the Faust code.',
    );
  if (entries > limits.projectEntries) throw tooMany(limits.projectEntries, 'files and folders');
  if (files > limits.projectFiles) throw tooMany(limits.projectFiles, 'Faust and sound files');
}
