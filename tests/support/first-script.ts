import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

/** The scripts of a built app that the editor waits for: the page's, its own, and all that they import. */
export function measureFirstScript(app: string) {
  const assets = join(app, 'assets');
  const names = new Set([
    /assets\/([^"]+\.js)"/.exec(readFileSync(join(app, 'index.html'), 'utf8'))![1]!,
    readdirSync(assets).find((name) => /^Editor-.*\.js$/.test(name))!,
  ]);
  let gzippedBytes = 0;
  for (const name of names) {
    const script = readFileSync(join(assets, name), 'utf8');
    gzippedBytes += gzipSync(script).length;
    for (const [, imported] of script.matchAll(/(?:from|import)"\.\/([^"]+)"/g))
      names.add(imported!);
  }
  return { names, gzippedBytes };
}

/** What that came to in the release 21e05af. */
export const releasedBytes = 286_515;
