import { parse } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import type { Note } from '../../shared/contract/tools/take';
import { diskFailure, readLimited, writeAtomically } from '../files/disk';
import { absolutePath } from '../files/paths';
import { log } from '../log';
import { print, type CliCommand } from './command';
import { UsageError } from './flags';
import { describeDiagnostic, loadSource } from './source';
import { parseTake } from './take';
import { withTemporaryTab } from './temporary-tab';

const defaultMs = 4_000;
const tailMs = 2_000;

/** Long enough for the last note to ring out. */
const durationFor = (notes: Note[] = []) =>
  Math.max(defaultMs, ...notes.map(({ atMs = 0, holdMs = 0 }) => atMs + holdMs + tailMs));

export const render: CliCommand = async (invocation) => {
  const { files, flags } = invocation;
  const [file] = files;
  if (file === undefined || files.length > 1) {
    throw new UsageError('render takes one file: famulus render FILE.dsp -o OUT.wav');
  }
  if (/\.lib$/i.test(file)) throw new UsageError(`${file} is a library: render a patch.`);
  const output = flags.output ?? `${parse(file).name}.wav`;
  if (!/\.wav$/i.test(output)) throw new UsageError(`${output} must end in .wav.`);
  const take = parseTake(flags);

  return withTemporaryTab(invocation, async (ask) => {
    const { errors, diagnostics } = await loadSource(ask, file);
    if (errors) {
      process.stderr.write(`${diagnostics.map(describeDiagnostic).join('\n')}\n`);
      return 1;
    }
    const durationMs = take.durationMs ?? durationFor(take.notes);
    const { path, render, warnings } = await ask(
      'render_audio',
      { ...take, detail: 'wav', durationMs },
      `Rendering ${file}`,
    );
    if (path === undefined) throw Failure.from(new Error('The render gave no file.'));
    await deliver(path, absolutePath(output));

    for (const warning of warnings) log.info(`warning: ${warning}`);
    const { sampleRate, channels, peakDbFS } = render;
    const facts = `${durationMs / 1000} s, ${sampleRate} Hz, ${channels} ch, peak ${peakDbFS} dBFS`;
    const json = { path: absolutePath(output), ...render, warnings };
    print(flags.json ? JSON.stringify(json, null, 2) : `${output}: ${facts}`);
    return 0;
  });
};

async function deliver(render: string, output: string): Promise<void> {
  try {
    await writeAtomically(output, await readLimited(render));
  } catch (error) {
    throw diskFailure(error, output);
  }
}
