// Other systems are played by folders and shell scripts that are laid out as theirs are.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findDesktop } from '../../../bridge/chrome/desktop';
import { launchHeadless } from '../../../bridge/chrome/headless';
import { stablePath } from '../../../bridge/files/stable-path';
import { isSystemFolder } from '../../../bridge/files/working-folder';
import { claudeCodeCommand } from '../../../shared/contract/mcp-setup';
import { openHost, tempFolder } from './support';

function writeScript(path, body = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

function link(path, target) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
  return path;
}

describe.skipIf(process.platform === 'win32')('with scripts for programs', () => {
  test.each([
    ['Cellar/node@22/22.1.0_1', 'opt/node@22'],
    ['snap/node/9213', 'snap/node/current'],
  ])('a Node in %s is named by %s, while that leads to it', (version, current) => {
    const dir = tempFolder();
    const node = writeScript(join(dir, version, 'bin/node'));
    expect(stablePath(node)).toBe(node);
    link(join(dir, current), join(dir, version));
    expect(stablePath(node)).toBe(join(dir, current, 'bin/node'));
    const older = writeScript(join(dir, dirname(version), '20/bin/node'));
    expect(stablePath(older)).toBe(older);
  });

  /** The flags with which a browser is started for a profile. */
  async function flagsOf(dir, program, profile) {
    vi.stubEnv('HOME', dir);
    vi.stubEnv('FAMULUS_CHROME', program);
    await launchHeadless(new URL('about:blank'), join(dir, profile), false).exited;
    return readFileSync(join(dir, 'flags'), 'utf8').split('\n');
  }
  const noteFlags = 'printf "%s\\n" "$@" > "$HOME/flags"; exit';

  test('a snap keeps a hidden profile under its own folder, and any other where it was', async () => {
    const dir = tempFolder();
    const programs = [
      link(join(dir, 'bin/chromium'), writeScript(join(dir, 'usr/snap'), noteFlags)),
      writeScript(join(dir, 'chromium-browser'), `${noteFlags}\nexec /snap/bin/chromium "$@"`),
    ];
    for (const program of programs) {
      expect(await flagsOf(dir, program, '.local/p')).toContain(
        `--user-data-dir=${dir}/snap/chromium/common/.local/p`,
      );
      expect(await flagsOf(dir, program, 'data/.p')).toContain(`--user-data-dir=${dir}/data/.p`);
    }
    expect(await flagsOf(dir, writeScript(join(dir, 'edge'), noteFlags), '.local/p')).toEqual(
      expect.arrayContaining([
        `--user-data-dir=${dir}/.local/p`,
        '--do-not-de-elevate',
        '--edge-skip-compat-layer-relaunch',
      ]),
    );
  });

  test.each([
    ['open', 'echo "Missing X server" >&2; exit 1', 'exited with code 1: Missing X server'],
    ['open', 'kill -SEGV $$', 'was ended by SIGSEGV'],
    ['headless', 'exit 21', 'exited with code 21, and said nothing.'],
    ['headless', 'echo "[1:FATAL:z.cc] No sandbox" >&2; seq 999 >&2; exit 3', 'No sandbox'],
  ])('under --tab %s, a browser that runs `%s` is reported', async (tab, body, reason) => {
    const { call, dir } = await openHost({ tab });
    const browser = writeScript(join(dir, 'browser'), body);
    for (const name of ['BROWSER', 'FAMULUS_CHROME']) vi.stubEnv(name, browser);
    await expect(call('get_state')).rejects.toMatchObject({
      code: 'no_webapp',
      message: expect.stringContaining(reason),
    });
  });

  test('a BROWSER that is not there is reported', async () => {
    const { call, dir } = await openHost({ tab: 'open' });
    vi.stubEnv('BROWSER', join(dir, 'none'));
    await expect(call('get_state')).rejects.toThrow(/could not be opened.*ENOENT/);
  });

  test.runIf(process.platform === 'linux')("without DISPLAY, the session's is found", () => {
    const dir = tempFolder();
    for (const name of ['CI', 'SSH_CONNECTION', 'DISPLAY', 'WAYLAND_DISPLAY']) vi.stubEnv(name, '');
    for (const name of ['PATH', 'XDG_RUNTIME_DIR']) vi.stubEnv(name, dir);
    const session = (text) => writeScript(join(dir, 'systemctl'), `printf '${text}'`);

    session('LANG=C\\n');
    expect(findDesktop()).toBeNull();
    session('DISPLAY=:1\\nXDG_CURRENT_DESKTOP=KDE\\nOTHER=1\\n');
    expect(findDesktop()).toMatchObject({ DISPLAY: ':1', XDG_CURRENT_DESKTOP: 'KDE' });
    expect(findDesktop()).not.toHaveProperty('OTHER');
    vi.stubEnv('SSH_CONNECTION', 'from afar');
    expect(findDesktop()).toBeNull();
  });
});

test("a root that cannot be written, and Windows' folder, are no place to work", () => {
  const dir = tempFolder();
  vi.stubEnv('SYSTEMROOT', join(dir, 'Windows'));
  const readOnly = () => false;
  expect(isSystemFolder('/', readOnly)).toBe(true);
  expect(isSystemFolder(join(dir, 'Windows', 'System32'))).toBe(true);
  expect(isSystemFolder('/', () => true)).toBe(false);
  expect(isSystemFolder(dir, readOnly)).toBe(false);
});

test.each([
  ["/Users/Zoë O'Neil/node", `'/Users/Zoë O'\\''Neil/node'`],
  ['C:\\Program Files\\nodejs\\node.exe', '"C:\\Program Files\\nodejs\\node.exe"'],
  ['\\\\server\\my tools\\node.exe', '"\\\\server\\my tools\\node.exe"'],
])("Claude Code's command serves every folder, and quotes %s for its shell", (command, quoted) => {
  expect(claudeCodeCommand({ command, args: ['mcp'], env: { A: 'b' }, url: '' })).toBe(
    `claude mcp add --scope user famulus -e A=b -- ${quoted} mcp`,
  );
});
