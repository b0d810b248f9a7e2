import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const root = join(import.meta.dirname, '..');

/** What an app holds that is no module of its script: the fonts, and the player's maths. */
const embedded = [
  '@fontsource-variable/inter',
  '@fontsource-variable/jetbrains-mono',
  'assemblyscript',
];

function readNotice(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice$)/i.test(file));
  const text =
    files.sort().map(read).join('\n\n') ||
    (/^#+ licen[cs]e\s+([^]+)/im.exec(read('README.md'))?.[1] ?? license);
  if (!name || !version || !text) throw new Error(`${folder} is bundled, but has no licence.`);
  return `==== ${name} ${version} ====\n\n${text}\n`;
}

/** The licences of Famulus and of each package that one of these modules belongs to. */
export function collectNotices(moduleIds: string[]): string {
  const bundled = moduleIds.flatMap(
    (id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll('\\', '/'))?.[1] ?? [],
  );
  const packages = [...new Set([...bundled, ...embedded])].sort();
  return [root, ...packages.map((name) => join(root, 'node_modules', name))]
    .map(readNotice)
    .join('\n');
}

/**
 * Writes the app's `licenses.txt`. Vite's own list leaves out what only a worker imports, so each
 * worker's build gets a `gather` too.
 */
export function notices(): { gather: () => Plugin; write: Plugin } {
  const moduleIds: string[] = [];
  const gather = (): Plugin => ({
    name: 'famulus:gather-notices',
    renderChunk: (_code, chunk) => void moduleIds.push(...chunk.moduleIds),
  });
  const write: Plugin = {
    ...gather(),
    name: 'famulus:notices',
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'licenses.txt', source: collectNotices(moduleIds) });
    },
  };
  return { gather, write };
}
