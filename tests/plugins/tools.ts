import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Sandbox } from '../support/sandbox';

export const dpf = '/usr/share/dpf';

const warnings = ['-Wall', '-Wextra', '-Wpedantic', '-Wshadow', '-Werror'];
const sanitizers = '-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all';

/** Runs a program, and fails with all that it printed. */
export async function run(program: string, args: string[], options = {}) {
  try {
    return await promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** Writes NAME.dsp, and exports its source to the folder NAME. */
export async function exportSource(sandbox: Sandbox, name: string, code: string, flags = []) {
  writeFileSync(join(sandbox.dir, `${name}.dsp`), code);
  const result = await sandbox.run([
    'export',
    `${name}.dsp`,
    '-o',
    name,
    '--source-only',
    ...flags,
  ]);
  if (result.code !== 0) throw new Error(result.stderr);
  return join(sandbox.dir, name);
}

/**
 * Builds an export by its own CMakeLists.txt, with warnings as errors, and gives each format's path.
 * The C is optimised as in any build. The C++, which is mostly DPF, is not: that halves the time.
 */
export async function build(folder: string, formats = ['clap'], { sanitize = false } = {}) {
  const extra = sanitize ? sanitizers : '';
  const settings = {
    PLUGIN_FORMATS: formats.join(';'),
    PLUGIN_WARNINGS: warnings.join(';'),
    CMAKE_C_FLAGS: extra,
    CMAKE_CXX_FLAGS: extra,
    CMAKE_CXX_FLAGS_RELEASE: '-DNDEBUG',
  };
  const defines = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  await run('cmake', ['-S', '.', '-B', 'build', ...defines], { cwd: folder });
  await run('cmake', ['--build', 'build'], { cwd: folder });
  const bin = join(folder, 'build', 'bin');
  const built = readdirSync(bin).map((name) => [name.split('.').at(-1), join(bin, name)]);
  return Object.fromEntries(built) as Record<string, string>;
}

/** The same for the DSP alone, with a `main` of the caller's. */
export async function buildAlone(folder: string, main: string) {
  const program = join(folder, 'alone');
  const sources = [main, 'dsp/patch.c'];
  await run('gcc', ['-std=c99', '-O2', ...warnings, ...sources, '-lm', '-o', program], {
    cwd: folder,
  });
  return program;
}

/** An event of a play: a MIDI message, or a parameter's index and value. */
export type HostEvent = { frame: number } & ({ midi: number[] } | { set: [number, number] });

/** One run of audio through an instance. */
export interface Play {
  frames: number;
  block?: number;
  inputs?: Float32Array[];
  events?: HostEvent[];
}

/** A line of host.cpp's script, or a play. */
type Step = string | Play;

/** host.cpp, built in a folder. */
export class Host {
  #runs = 0;

  private constructor(private readonly folder: string) {}

  static async build(parent: string, { sanitize = false } = {}) {
    const folder = join(parent, sanitize ? 'sanitized-host' : 'host');
    const flags = ['-std=c++17', '-pthread', '-isystem', `${dpf}/distrho/src`, ...warnings];
    if (!existsSync(folder)) {
      mkdirSync(folder);
      const source = join(import.meta.dirname, 'host.cpp');
      const extra = sanitize ? sanitizers.split(' ') : [];
      await run('g++', [...flags, ...extra, source, '-ldl', '-o', join(folder, 'host')]);
    }
    return new Host(folder);
  }

  /** Gives each play's channels, by script, and all that the host printed. */
  async runAll(plugin: string, scripts: Step[][]) {
    const newPath = () => join(this.folder, String(this.#runs++));
    const plays = scripts.map(() => [] as { path: string; frames: number }[]);
    const paths = scripts.map((steps, index) => {
      const lines = steps.flatMap((step) => {
        if (typeof step === 'string') return step;
        const { frames, block = 128, inputs = [], events = [] } = step;
        const [input, path] = [newPath(), newPath()];
        writeFileSync(input, Buffer.concat(inputs.map((it) => Buffer.from(it.buffer))));
        plays[index].push({ path, frames });
        const timed = events
          .toSorted((a, b) => a.frame - b.frame)
          .map((it) =>
            'midi' in it ? ['midi', it.frame, ...it.midi] : ['set', it.frame, ...it.set],
          );
        return [
          `input "${input}"`,
          ...timed.map((it) => it.join(' ')),
          `play ${frames} ${block} "${path}"`,
        ];
      });
      const path = newPath();
      writeFileSync(path, lines.join('\n'));
      return path;
    });
    const { stdout, stderr } = await run(join(this.folder, 'host'), [plugin, ...paths]);
    // DPF reports a failed assertion there, and goes on.
    if (stderr) throw new Error(stderr);
    const read = ({ path, frames }) => {
      const samples = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
      const count = samples.length / frames;
      return Array.from({ length: count }, (_, i) => samples.slice(i * frames, (i + 1) * frames));
    };
    const printed = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    return { outputs: plays.map((list) => list.map(read)), printed };
  }

  /** The same for one instance. */
  async run(plugin: string, steps: Step[]) {
    const { outputs, printed } = await this.runAll(plugin, [steps]);
    return { outputs: outputs[0], printed };
  }

  async describe(plugin: string, before: Step[] = []) {
    return (await this.run(plugin, [...before, 'describe'])).printed.at(-1);
  }
}

/** The peak of the difference against the peak of what was expected, which must not be silence. */
export function residualDb(actual: Float32Array[], expected: Float32Array[]): number {
  let [error, peak] = [0, 0];
  if (actual.length !== expected.length) throw new Error(`There are ${actual.length} channels.`);
  expected.forEach((samples, channel) =>
    samples.forEach((sample, i) => {
      error = Math.max(error, Math.abs(actual[channel][i] - sample));
      peak = Math.max(peak, Math.abs(sample));
    }),
  );
  if (!(peak > 1e-3)) throw new Error('The expected sound is silent.');
  return 20 * Math.log10(error / peak);
}
