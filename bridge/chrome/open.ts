import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findDesktop } from './desktop';
import { describeExit } from './exit';
import { findChrome, searchPath } from './find.js';

const stderrBytes = 16_000;

/**
 * Opens a page in the browser that BROWSER names, else in Chrome, which the app is made for, else
 * in the system's default. The browser is the person's, so it outlives this process.
 * Resolves only if it fails, with the reason. One that hands the page to a running browser exits with 0.
 */
export function openInBrowser(url: URL): Promise<string> {
  const [command, ...args] = opener();
  return new Promise<string>((resolve) => {
    // A pipe would break when this process exits, so its stderr is a file that has no name.
    const path = join(tmpdir(), `famulus-${randomUUID()}`);
    const stderr = openSync(path, 'wx+', 0o600);
    rmSync(path);
    spawn(command, [...args, url.href], {
      detached: true,
      stdio: ['ignore', 'ignore', stderr],
      env: { ...(findDesktop() ?? process.env), PATH: searchPath() },
    })
      .once('error', (error) => resolve(`${error.message}.`))
      .once('close', (code, signal) => {
        const start = Buffer.alloc(stderrBytes);
        const text = start.toString('utf8', 0, readSync(stderr, start, { position: 0 }));
        closeSync(stderr);
        if (code !== 0) resolve(describeExit(command, code, signal, text));
      })
      .unref();
  }).catch(String);
}

function opener(): [string, ...string[]] {
  if (process.env.BROWSER) return [process.env.BROWSER];
  const chrome = findChrome();
  if (process.platform === 'darwin') {
    const bundle = chrome?.match(/^.*\.app/)?.[0];
    return bundle ? ['open', '-a', bundle] : ['open'];
  }
  if (chrome) return [chrome];
  return process.platform === 'win32' ? ['rundll32', 'url.dll,FileProtocolHandler'] : ['xdg-open'];
}
