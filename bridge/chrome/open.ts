import { spawn } from 'node:child_process';
import { findChrome, searchPath } from './find.js';

/** Whether a person could see a window that this process opens. */
export function hasDesktop(): boolean {
  const { CI, SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (CI || SSH_CONNECTION) return false;
  return ['darwin', 'win32'].includes(process.platform) || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/**
 * Opens a page in the browser that BROWSER names, else in Chrome, which the app is made for, else
 * in the system's default. The browser is the person's, so it outlives this process.
 */
export function openInBrowser(url: URL): Promise<void> {
  const [command, ...args] = opener();
  return new Promise((resolve, reject) => {
    spawn(command, [...args, url.href], {
      detached: true,
      stdio: 'ignore',
      env: { ...process.env, PATH: searchPath() },
    })
      .once('spawn', resolve)
      .once('error', reject)
      .unref();
  });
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
