import type { VisibleEntry } from './scope';
import type { FaustSymbol } from './service';

export const moduleName = (file: string) => file.replace(/\.lib$/i, '');

/** An entry as it is reached through the qualifier, such as `os`; `''` if it needs none. */
export function toSymbol(entry: VisibleEntry, qualifier: string): FaustSymbol {
  const { name, file, line, signature, library, members, parameter, usage, summary, ...rest } =
    entry;
  const qualifiedName = qualifier ? `${qualifier}.${name}` : name;
  const holdsNames = library !== undefined || members !== undefined;
  const callable = signature.length > 0 ? 'function' : 'value';
  return {
    id: `${moduleName(file)}.${name}`,
    name,
    qualifiedName,
    summary: summary || (library ?? ''),
    usage:
      usage || (signature.length > 0 ? `${qualifiedName}(${signature.join(', ')})` : qualifiedName),
    ...rest,
    signature,
    kind: parameter ? 'parameter' : holdsNames ? 'library' : callable,
    source: { file, line },
  };
}
