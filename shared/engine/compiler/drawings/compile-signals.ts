import { readDescription } from '../../player/description';
import type { UiItem } from '../../player/program';
import { FaustError, type FaustInstance } from '../faust/instance';
import type { Imports } from '../imports';
import type { Source } from '../service';
import { markings, markSource, type Marker } from './markers';
import { readSignals, type Signal } from './signals';

/** Names can treble the time of a compile, so a slower one than this goes without, to meet its deadline. */
const slowCompileMs = 6000;

const listLabels = (items: UiItem[]): string[] =>
  items.flatMap((item) => ('items' in item ? listLabels(item.items) : item.label));

/** The signals of an entry, with as many of the source's names as it bears. */
export async function compileSignals(
  {
    faust,
    source,
    imports,
    entry,
  }: { faust: FaustInstance; source: Source; imports: Imports; entry: string },
  run: (entry: string, flags: string) => Promise<Uint8Array<ArrayBuffer>>,
): Promise<Signal[]> {
  // The source as it is comes first: for its own errors, and for its widgets' labels.
  const started = performance.now();
  const { ui } = readDescription(await run(entry, '-single'));
  const isSlow = performance.now() - started > slowCompileMs;
  let failure: unknown;
  for (const marking of isSlow ? (['none'] as const) : markings) {
    const markers: Marker[] = [];
    const marked = new Map<string, string>();
    const mark = (file: string, code: string) => {
      // A file that is opened with `library` is read at each use.
      if (!marked.has(file)) marked.set(file, markSource(file, code, marking, markers));
      return marked.get(file);
    };
    const read = (name: string) => {
      const [code, file] = [imports.read(name), imports.resolved.get(name)];
      return code === undefined || file === undefined ? code : mark(file, code);
    };
    const patch = imports.prepare(source.filename, source.code);
    const code = markSource(source.filename, patch, marking, markers);
    // The compiler ends this dump by throwing.
    failure = await faust.compile(code, `-norm1 -pn ${entry}`, read).catch((it: unknown) => it);
    if (failure instanceof FaustError && /^SIG = /m.test(failure.printed))
      return readSignals(failure.printed, markers, listLabels(ui));
  }
  throw failure;
}
