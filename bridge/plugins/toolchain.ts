import { access, constants, readFile } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { sayList } from '../../shared/contract/wording';
import { dpfCommit } from '../../shared/engine/plugin/build-files';

type Tool = 'CMake' | 'a C++ compiler' | 'DPF';

/** The computer on which a plugin is built. */
export interface System {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** Famulus's own folder, in which it also looks for DPF. */
  dataDir: string;
}

const debianDpf = '/usr/share/dpf';

/** By an `ID` or `ID_LIKE` of /etc/os-release: the command, and each tool's packages. */
const linuxPackages: Record<string, [string, Partial<Record<Tool, string>>]> = {
  debian: ['apt install', { CMake: 'cmake', 'a C++ compiler': 'g++ make', DPF: 'dpf-source' }],
  fedora: ['dnf install', { CMake: 'cmake', 'a C++ compiler': 'gcc-c++ make' }],
  arch: ['pacman -S', { CMake: 'cmake', 'a C++ compiler': 'gcc make' }],
  suse: ['zypper install', { CMake: 'cmake', 'a C++ compiler': 'gcc-c++ make' }],
  alpine: ['apk add', { CMake: 'cmake', 'a C++ compiler': 'g++ make' }],
};

const otherCommands: Partial<Record<NodeJS.Platform, Partial<Record<Tool, string>>>> = {
  darwin: { CMake: 'brew install cmake', 'a C++ compiler': 'xcode-select --install' },
  win32: {
    CMake: 'winget install Kitware.CMake',
    'a C++ compiler':
      'winget install Microsoft.VisualStudio.2022.BuildTools --override "--passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"',
  },
};

/** What to type to get these tools. `osRelease` is the text of Linux's /etc/os-release. */
export function describeInstall(
  missing: Tool[],
  { platform, dataDir }: System,
  osRelease: string,
): string {
  const ids = [...osRelease.matchAll(/^ID(?:_LIKE)?=(.*)/gm)].flatMap(([, list = '']) =>
    list.split(/\W+/),
  );
  const [installer, packages = {}] =
    Object.entries(linuxPackages).find(([id]) => ids.includes(id))?.[1] ?? [];
  const packaged = missing.flatMap((tool) => packages[tool] ?? []);
  const dpf = join(dataDir, 'DPF');
  const steps = missing
    .filter((tool) => !packages[tool])
    .map((tool) =>
      tool === 'DPF'
        ? `\`git clone https://github.com/DISTRHO/DPF "${dpf}"\`, then \`git -C "${dpf}" checkout ${dpfCommit}\``
        : `\`${otherCommands[platform]?.[tool] ?? ''}\``.replace(
            '``',
            `your package manager's command for ${tool}`,
          ),
    );
  if (installer && packaged.length > 0)
    steps.unshift(`\`sudo ${installer} ${packaged.join(' ')}\``);
  return `Run ${steps.join(', then ')}, and export again.`;
}

const exists = (path: string, mode = constants.F_OK) =>
  access(path, mode).then(
    () => true,
    () => false,
  );

async function findFirst(paths: string[], test: (path: string) => Promise<boolean>) {
  for (const path of paths) if (await test(path)) return path;
  return null;
}

/** A desktop client starts its servers with hardly any PATH, so the installers' own places count too. */
function findProgram(names: string[], { platform, env }: System): Promise<string | null> {
  const usual = {
    darwin: ['/opt/homebrew/bin', '/usr/local/bin', '/Applications/CMake.app/Contents/bin'],
    win32: [join(env.ProgramFiles ?? '', 'CMake', 'bin')],
  }[platform as string];
  const folders = [...(env.PATH ?? '').split(delimiter).filter(Boolean), ...(usual ?? [])];
  const ending = platform === 'win32' ? '.exe' : '';
  const paths = folders.flatMap((folder) => names.map((name) => resolve(folder, name + ending)));
  return findFirst(paths, (path) => exists(path, constants.X_OK));
}

async function hasCompiler(system: System): Promise<boolean> {
  const { platform, env } = system;
  if (env.CXX) return true;
  // On a Mac, c++ is there even when all that it does is offer to install the compiler.
  const suites = {
    darwin: ['/Library/Developer/CommandLineTools/usr/bin/clang', '/Applications/Xcode.app'],
    win32: [join(env['ProgramFiles(x86)'] ?? '', 'Microsoft Visual Studio', 'Installer')],
  }[platform as string];
  if (await findFirst(suites ?? [], exists)) return true;
  const canMake = env.CMAKE_GENERATOR ?? (await findProgram(['make', 'gmake'], system));
  return (
    platform !== 'darwin' &&
    Boolean(canMake && (await findProgram(['c++', 'g++', 'clang++'], system)))
  );
}

/** Where CMake and DPF are, or a `not_found` with the commands that install what is missing. */
export async function findToolchain(system: System): Promise<{ cmake: string; dpf: string }> {
  const given = system.env.DPF_DIR && resolve(system.env.DPF_DIR);
  const places = given ? [given] : [join(system.dataDir, 'DPF'), debianDpf];
  const dpf = await findFirst(places, (place) =>
    exists(join(place, 'distrho', 'DistrhoPlugin.hpp')),
  );
  const cmake = await findProgram(['cmake'], system);
  const found = { CMake: cmake, 'a C++ compiler': await hasCompiler(system), DPF: dpf };
  const missing = (Object.keys(found) as Tool[]).filter((tool) => !found[tool]);
  if (cmake && dpf && missing.length === 0) return { cmake, dpf };

  const osRelease =
    system.platform === 'linux' ? await readFile('/etc/os-release', 'utf8').catch(() => '') : '';
  const wrongDir = given && !dpf ? `DPF_DIR is ${given}, which does not hold DPF: unset it. ` : '';
  throw new Failure(
    'not_found',
    `A build needs ${sayList(missing)}, which ${missing.length > 1 ? 'were' : 'was'} not found.`,
    `${wrongDir}${describeInstall(missing, system, osRelease)} Or push the folder to GitHub, which builds it: see its README.md.`,
  );
}
