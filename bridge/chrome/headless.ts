import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { Failure } from '../../shared/contract/errors';
import { log } from '../log';
import { DevTools } from './devtools';
import { describeExit } from './exit';
import { findChrome, searchPath } from './find.js';
import { usableProfile } from './snap';

const exitWithinMs = 1_500;
const stderrChars = 16_000;
const lastWordsMs = 200;
const hasProcessGroups = process.platform !== 'win32';

const flags = [
  '--headless',
  // Chrome exits when this pipe closes, so it cannot outlive the bridge, even a killed one.
  '--remote-debugging-pipe',
  // On Windows, either would start anew without the pipe: Chrome under an administrator, and Edge.
  '--do-not-de-elevate',
  '--edge-skip-compat-layer-relaunch',
  '--no-startup-window',
  '--no-first-run',
  '--autoplay-policy=no-user-gesture-required',
  '--mute-audio',
  '--disable-gpu',
  // Each window would render its address bar's popup, in a process that costs a second to start.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  '--disable-extensions',
  '--disable-default-apps',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-dev-shm-usage',
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
  '--no-proxy-server',
  '--password-store=basic',
  '--use-mock-keychain',
  // Chrome refuses to run as root with its sandbox.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** A browser that the bridge has started. */
export interface HeadlessChrome {
  /** Resolves with a sentence on how it ended. */
  exited: Promise<string>;
  close(): Promise<void>;
}

/** Starts a browser on one page. With `debug`, the page's errors are logged. */
export function launchHeadless(url: URL, profile: string, debug: boolean): HeadlessChrome {
  const program = findChrome();
  if (program === null) throw noChrome();
  const userData = usableProfile(program, profile);
  for (const folder of [profile, userData]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const chrome = spawn(program, [...flags, `--user-data-dir=${userData}`], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, PATH: searchPath() },
    detached: hasProcessGroups,
    windowsHide: true,
  });
  log.debug(`started ${program} as process ${chrome.pid ?? 'none'}`);

  let stderrTail = '';
  chrome.stderr?.on(
    'data',
    (text: Buffer) => (stderrTail = (stderrTail + String(text)).slice(-stderrChars)),
  );
  const exited = new Promise<string>((resolve) => {
    chrome.once('exit', (code, signal) => {
      if (hasProcessGroups && chrome.pid) killGroup(chrome.pid);
      const report = () => resolve(describeExit(program, code, signal, stderrTail));
      // Its last words may still be in the pipe, which a child of its own may keep open.
      chrome.once('close', report);
      setTimeout(report, lastWordsMs);
    });
    chrome.once('error', (error) => resolve(`${error.message}.`));
  });

  const devTools = new DevTools(chrome.stdio[3] as Writable, chrome.stdio[4] as Readable, logFault);
  openPage(devTools, url, debug).catch((error: unknown) => {
    stderrTail = String(error);
    chrome.kill();
  });

  return {
    exited,
    async close() {
      const timer = setTimeout(() => chrome.kill('SIGKILL'), exitWithinMs);
      devTools.send('Browser.close').catch(() => null);
      await exited;
      clearTimeout(timer);
    },
  };
}

/** Ends what a browser leaves behind, such as a renderer that hangs. */
function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch {
    // Usually nothing is left.
  }
}

/** The failure where no browser can be found. */
export const noChrome = (): Failure =>
  new Failure(
    'no_webapp',
    process.env.FAMULUS_CHROME
      ? `FAMULUS_CHROME names ${process.env.FAMULUS_CHROME}, which is no program.`
      : 'No Chrome, Chromium or Edge was found to run a headless tab.',
    'Install one of those browsers, or set FAMULUS_CHROME to its path.',
  );

/** The address goes through the pipe, since it may hold the token and `ps` shows arguments. */
async function openPage(devTools: DevTools, url: URL, debug: boolean): Promise<void> {
  const { targetId } = await devTools.send<{ targetId: string }>('Target.createTarget', {
    url: debug ? 'about:blank' : url.href,
  });
  if (!debug) return;
  const { sessionId } = await devTools.send<{ sessionId: string }>('Target.attachToTarget', {
    targetId,
    flatten: true,
  });
  await devTools.send('Runtime.enable', {}, sessionId);
  await devTools.send('Log.enable', {}, sessionId);
  await devTools.send('Page.navigate', { url: url.href }, sessionId);
}

interface PageEvent {
  exceptionDetails?: { text: string; exception?: { description?: string } };
  entry?: { source: string; level: string; text: string };
}

/** Nobody sees a headless tab's console, so `--debug` repeats its faults. */
function logFault(_method: string, params: unknown): void {
  const { exceptionDetails: thrown, entry } = (params ?? {}) as PageEvent;
  const refused = entry?.source === 'security' && entry.level === 'error' ? entry.text : undefined;
  const fault = thrown?.exception?.description ?? thrown?.text ?? refused;
  if (fault !== undefined) log.debug(`page error: ${JSON.stringify(fault)}`);
}
