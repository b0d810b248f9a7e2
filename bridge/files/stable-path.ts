import { existsSync, realpathSync } from 'node:fs';

/** Each package manager's folder for one version, and its link to the current one. */
const currentLinks: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'], // Homebrew
  [/(\/snap\/[^/]+)\/x?\d+\//, '$1/current/'],
  [/(\\scoop\\apps\\[^\\]+)\\[^\\]+\\/i, '$1\\current\\'],
];

/** A path to the same file that outlasts an upgrade, where its package manager keeps one. */
export function stablePath(path: string): string {
  const isSameFile = (other: string) =>
    other !== path && existsSync(other) && realpathSync(other) === realpathSync(path);
  return currentLinks.map(([from, to]) => path.replace(from, to)).find(isSameFile) ?? path;
}
