import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { searchPath } from './find.js';

/** What a browser needs of a Linux session: its screen, its sound, and the keyring of its cookies. */
const sessionVariable =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|(XDG|KDE)_\w+)=(.*)$/gm;

const hasScreen = ({ DISPLAY, WAYLAND_DISPLAY }: NodeJS.ProcessEnv) =>
  Boolean(DISPLAY || WAYLAND_DISPLAY);

/** The variables that the user's graphical session has handed to systemd, if there is one. */
function readSession(): NodeJS.ProcessEnv {
  const runtime = process.env.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.() ?? ''}`;
  if (!existsSync(runtime)) return {};
  try {
    const listed = execFileSync('systemctl', ['--user', 'show-environment'], {
      env: { ...process.env, PATH: searchPath(), XDG_RUNTIME_DIR: runtime },
      stdio: ['ignore', 'pipe', 'ignore'],
      encoding: 'utf8',
      timeout: 2_000,
    });
    const pairs = [...listed.matchAll(sessionVariable)].map(([, name, , value]) => [name, value]);
    return Object.fromEntries(pairs) as NodeJS.ProcessEnv;
  } catch {
    return {};
  }
}

/**
 * The environment in which the person would see a window, or null if they would not. MCP clients
 * pass their servers only a few variables, and DISPLAY is not among them.
 */
export function findDesktop(): NodeJS.ProcessEnv | null {
  const { env, platform } = process;
  if (env.CI || env.SSH_CONNECTION) return null;
  if (platform === 'darwin' || platform === 'win32' || hasScreen(env)) return env;
  const session = readSession();
  return hasScreen(session) ? { ...env, ...session } : null;
}
