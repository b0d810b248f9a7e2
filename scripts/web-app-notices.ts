import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

/** What the runtime holds that is no module of its script: its fonts, and the player's maths. */
const embedded = [
  '@fontsource-variable/inter',
  '@fontsource-variable/jetbrains-mono',
  'assemblyscript',
];

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version } = JSON.parse(read('package.json')) as { name: string; version: string };
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice$)/i.test(file));
  const text =
    files.sort().map(read).join('\n\n') || /^#+ licen[cs]e\s+([^]+)/im.exec(read('README.md'))?.[1];
  if (!text) throw new Error(`${name} is in the exported app, but its licence was not found.`);
  return `==== ${name} ${version} ====\n\n${text}\n`;
}

/** The licences of Famulus and of each package that one of these modules belongs to. */
export function noticesFor(moduleIds: string[]): string {
  const bundled = moduleIds.flatMap(
    (id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll('\\', '/'))?.[1] ?? [],
  );
  const packages = [...new Set([...bundled, ...embedded])].sort();
  return [root, ...packages.map((name) => join(root, 'node_modules', name))]
    .map(noticeOf)
    .join('\n');
}
