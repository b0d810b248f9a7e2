import { FaustError, type FaustInstance } from '../faust/instance';
import type { Imports } from '../imports';
import type { Source } from '../service';
import { standardLibraries } from '../standard';
import { markings, markSource, type Marker } from './markers';
import { listSlashedLabels, readSignals, type Signal } from './signals';

/** Names can make a compile four times as long, so a slower one than this goes without them. */
const slowCompileMs = 4000;

/** The normal form, which the compiler prints before it ends by throwing. */
function catchNormalForm(thrown: unknown): string {
  if (thrown instanceof FaustError && /^SIG = /m.test(thrown.printed)) return thrown.printed;
  throw thrown;
}

/**
 * The signals of an entry, with as many of the source's names as it bears. `run` compiles the
 * source as it is, and so gives its own errors.
 */
export async function compileSignals(
  { faust, source, imports }: { faust: FaustInstance; source: Source; imports: Imports },
  entry: string,
  run: (entry: string, flags: string) => Promise<unknown>,
): Promise<Signal[]> {
  const started = performance.now();
  const plain = await run(entry, '-norm1').then(() => '', catchNormalForm);
  const isSlow = performance.now() - started > slowCompileMs;
  const standard = standardLibraries.map((name) => faust.files.standardLibrary(name) ?? '');
  const labels = listSlashedLabels([source.code, ...imports.lookups.texts.values(), ...standard]);

  for (const marking of isSlow ? [] : markings) {
    const markers: Marker[] = [];
    // A file that is opened with `library` is read at each use.
    const marked = new Map<string, string>();
    const read = (name: string) => {
      const [code, file] = [imports.read(name), imports.resolved.get(name)];
      if (code === undefined || file === undefined) return code;
      if (!marked.has(file)) marked.set(file, markSource(file, code, marking, markers));
      return marked.get(file);
    };
    const patch = imports.prepare(source.filename, source.code);
    const printed = await faust
      .compile(markSource(source.filename, patch, marking, markers), `-norm1 -pn ${entry}`, read)
      .then(() => '', catchNormalForm)
      .catch(() => '');
    if (printed) return readSignals(printed, markers, labels);
  }
  return readSignals(plain, [], labels);
}
