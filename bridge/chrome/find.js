// This file is JavaScript because the set-up scripts use it before anything is built.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** The PATH and the usual folders: desktop clients start servers with hardly any PATH. */
export function searchPath() {
  const usual =
    process.platform === 'win32'
      ? [join(process.env.SYSTEMROOT ?? 'C:\\Windows', 'System32')]
      : ['/usr/local/bin', '/usr/bin', '/bin', '/opt/homebrew/bin', '/snap/bin'];
  return [...(process.env.PATH ?? '').split(delimiter), ...usual].filter(Boolean).join(delimiter);
}

/** @param {string} path */
function isFile(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @param {string} name */
export function findProgram(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = searchPath().split(delimiter);
  return folders.map((folder) => join(folder, file)).find(isFile) ?? null;
}

/** The browser that FAMULUS_CHROME names, or else an installed Chrome, Chromium or Edge. */
export function findChrome() {
  const named = process.env.FAMULUS_CHROME;
  if (named) return isFile(named) ? named : findProgram(named);
  return usualPlaces().find((path) => path !== null && isFile(path)) ?? null;
}

/** @returns {(string | null)[]} */
function usualPlaces() {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, `Applications/${name}.app/Contents/MacOS`, name)),
    );
  }
  if (process.platform === 'win32') {
    const roots = [
      process.env.PROGRAMFILES ?? 'C:\\Program Files',
      process.env['PROGRAMFILES(X86)'] ?? 'C:\\Program Files (x86)',
      process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'),
    ];
    return [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((path) => roots.map((root) => join(root, path)));
  }
  return [
    'google-chrome',
    'google-chrome-stable',
    'chromium',
    'chromium-browser',
    'microsoft-edge',
  ].map(findProgram);
}
