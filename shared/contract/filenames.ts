// A workspace's filenames are only names, but like paths they may hold folders: `lib/tines.lib`.

/** With its closing slash; empty for a name without folders. */
export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf('/') + 1);

export const baseName = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** Resolves `.` and `..`, as far as the name itself allows. */
export function normalizeName(name: string): string {
  const parts: string[] = [];
  for (const part of name.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** `horn.dsp` gives `horn` and `.dsp`. */
export function splitExtension(name: string): [stem: string, extension: string] {
  const dot = name.lastIndexOf('.');
  return dot > name.lastIndexOf('/') + 1 ? [name.slice(0, dot), name.slice(dot)] : [name, ''];
}

/** The names to try in turn for one that is wanted: `horn.dsp`, `horn 2.dsp`, `horn 3.dsp`, … */
export function numberedName(wanted: string, n: number): string {
  const [stem, extension] = splitExtension(wanted);
  return n === 1 ? wanted : `${stem} ${n}${extension}`;
}

/** `name.dsp` if that is free, else `name 2.dsp`, `name 3.dsp`, … */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let n = 1;
  while (isTaken(numberedName(wanted, n))) n++;
  return numberedName(wanted, n);
}

/** A path with `/` for Windows' `\`. Elsewhere that may be part of a name. */
export const withSlashes = (path: string): string =>
  /^([a-z]:|\\\\)/i.test(path) ? path.replaceAll('\\', '/') : path;
