// The linter's rule that holds imports, those of types too, to their layers and out of circles.

import { readFileSync, statSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import ts from 'typescript';

/**
 * Each part of the source, and the parts directly below it. A file may import from its own layer and
 * from any that lies below, however far. See docs/maintainers/architecture.md.
 * @type {Record<string, string[]>}
 */
const layers = {
  'shared/contract': [],
  'shared/engine': ['shared/contract'],
  bridge: ['shared/engine'],
  'app/workspace': ['shared/engine'],
  'app/live': ['shared/engine'],
  'app/workers': ['shared/engine'],
  'app/web-app/format.ts': ['app/workspace'],
  'app/storage': ['app/workspace'],
  'app/services': ['app/storage', 'app/live', 'app/workers'],
  'app/exchange': ['app/services', 'app/web-app/format.ts'],
  'app/commands': ['app/exchange'],
  'app/bridge-client': ['app/commands'],
  'app/offline': ['app/bridge-client'],
  'app/tabs': ['app/bridge-client'],
  'app/ui': ['app/offline', 'app/tabs'],
  app: ['app/ui'],
};

const endings = ['', '.ts', '.tsx', '/index.ts'];
const stat = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false });

/** @type {Map<string, {mtimeMs: number | undefined, imports: {target: string, at: number}[]}>} */
const scanned = new Map();

/**
 * The project's own files that a file imports, with the offset of each import. Paths are relative
 * to the project's root, where the linter runs.
 * @param {string} file
 */
function listImports(file) {
  const [known, mtimeMs] = [scanned.get(file), stat(file)?.mtimeMs];
  if (known && known.mtimeMs === mtimeMs) return known.imports;
  const code = mtimeMs && /\.(tsx?|js)$/.test(file) ? readFileSync(file, 'utf8') : '';
  const imports = ts.preProcessFile(code).importedFiles.flatMap(({ fileName, pos }) => {
    if (!fileName.startsWith('.')) return [];
    const base = posix.join(posix.dirname(file), fileName);
    const target = endings.map((ending) => base + ending).find((path) => stat(path)?.isFile());
    return target ? [{ target, at: pos }] : [];
  });
  scanned.set(file, { mtimeMs, imports });
  return imports;
}

/**
 * A chain of imports from one file to another, if there is one that avoids the files in `seen`.
 * @type {(from: string, to: string, seen: Set<string>) => string[] | undefined}
 */
const findChain = (from, to, seen) => {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const { target } of listImports(from)) {
    const chain = findChain(target, to, seen);
    if (chain) return [from, ...chain];
  }
  return undefined;
};

const longestFirst = Object.keys(layers).sort((a, b) => b.length - a.length);
const layerOf = (/** @type {string} */ file) =>
  longestFirst.find((layer) => `${file}/`.startsWith(`${layer}/`));
/** @type {(layer: string) => string[]} */
const usableFrom = (layer) => [layer, ...(layers[layer] ?? []).flatMap(usableFrom)];

/** @type {import('eslint').Rule.RuleModule} */
const rule = {
  create: (context) => ({
    Program() {
      const file = relative(context.cwd, context.filename).replaceAll(sep, '/');
      const layer = layerOf(file);
      /** @type {Set<string>} */
      const seen = new Set();
      for (const { target, at } of listImports(file)) {
        const { sourceCode } = context;
        const loc = sourceCode.getLocFromIndex(Math.min(at, sourceCode.text.length));
        const targetLayer = layerOf(target);
        if (layer && targetLayer && !usableFrom(layer).includes(targetLayer)) {
          context.report({
            loc,
            message: `${layer} may not import ${target}, which is not below it.`,
          });
        }
        const circle = findChain(target, file, seen);
        if (circle)
          context.report({ loc, message: `Imports run in a circle: ${circle.join(' → ')}.` });
      }
    },
  }),
};

export default { meta: { name: 'famulus' }, rules: { layers: rule } };
