// Which files of a folder belong to a Faust project.

/** The endings of the sound files that are looked for. */
export const soundExtensions = 'wav wave aif aiff aifc caf w64 flac mp3 ogg oga opus m4a aac'.split(
  ' ',
);

const soundName = new RegExp(`\\.(${soundExtensions.join('|')})$`, 'i');

/** Whether a name is that of a patch or a library. */
export const isSourceName = (name: string): boolean => /\.(dsp|lib)$/i.test(name);

/** Whether a name has the ending of a sound file. */
export const isSoundName = (name: string): boolean => soundName.test(name);

/** Whether a file or folder of this name is left out of a project: it is hidden, or a tool's own. */
export const isPassedOver = (name: string): boolean => /^(\.|node_modules$|__MACOSX$)/.test(name);
