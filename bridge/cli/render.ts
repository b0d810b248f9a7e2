import { parse } from 'node:path';
import { UsageError } from '../../shared/contract/invalid';
import type { Note } from '../../shared/contract/tools/take';
import { describeRender, wavChannels } from '../../shared/engine/measure/listen';
import { resolveTake } from '../../shared/engine/measure/take';
import { checkTake, parseTake } from '../../shared/engine/measure/take-flags';
import { diskFailure, writeAtomically } from '../files/disk';
import { absolutePath } from '../files/paths';
import { log } from '../log';
import { print, type CliCommand } from './command';
import { withLocalEngine, type LocalEngine } from './local-engine';
import { withProgress } from './progress';
import { compileFile, describeDiagnostic } from './source';

const defaultMs = 4_000;
const tailMs = 2_000;

/** Long enough for the last note to ring out. */
const durationFor = (notes: Note[] = []) =>
  Math.max(defaultMs, ...notes.map(({ atMs = 0, holdMs = 0 }) => atMs + holdMs + tailMs));

/** `famulus render`: writes a song, or one take of a patch, as a WAV. */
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

  const renderFile = async (engine: LocalEngine, signal: AbortSignal) => {
    const compiled = await withProgress(`Compiling ${file}`, compileFile(engine, { file }, signal));
    for (const warning of compiled?.warnings ?? []) log.info(`${file}: warning: ${warning}`);
    if (compiled?.song) {
      const { writeSong } = await import('./render-song');
      return writeSong(engine, { file, output }, compiled.song, signal);
    }
    if (flags.stems !== undefined) throw new UsageError('--stems is for a song.');
    if (!compiled?.playable) {
      process.stderr.write(`${(compiled?.diagnostics ?? []).map(describeDiagnostic).join('\n')}\n`);
      return 1;
    }
    const { patch, sounds } = compiled.playable;
    const durationMs = take.durationMs ?? durationFor(take.notes);
    const start = flags.saved || flags.preset !== undefined ? 'live' : 'default';
    const defaults = { start, durationMs } as const;
    const prepared = await resolveTake(sounds, patch, checkTake(take), defaults);
    const channels = wavChannels(prepared);
    const { wav, levels, ...rendered } = await withProgress(
      `Rendering ${file}`,
      engine.render.run((worker) => worker.renderWav(prepared.renderJob, { channels }), {
        signal,
      }),
    );
    const path = absolutePath(output);
    await writeAtomically(path, wav).catch((error: unknown) => {
      throw diskFailure(error, path);
    });

    const warnings = [...rendered.warnings, ...prepared.warnings];
    for (const warning of warnings) log.info(`warning: ${warning}`);
    const facts = await describeRender(prepared, channels, durationMs);
    print(
      flags.json
        ? JSON.stringify({ path, ...facts, ...levels, warnings }, null, 2)
        : `${output}: ${durationMs / 1000} s, ${facts.sampleRate} Hz, ${channels} ch, peak ${levels.peakDbFS} dBFS`,
    );
    return 0;
  };
  return withLocalEngine(invocation, (engine) =>
    engine.withTimeout(file, (signal) => renderFile(engine, signal)),
  );
};
