import { access } from 'node:fs/promises';
import { basename, parse } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { badValue, UsageError } from '../../shared/contract/invalid';
import { mostSources, remakeModels } from '../../shared/contract/tools/remake';
import { readHeader } from '../../shared/engine/audio-files/formats';
import { parseTake } from '../../shared/engine/measure/take-flags';
import { modelRate } from '../../shared/engine/remake/model';
import { remake as remakeSources, type RemakeSource } from '../../shared/engine/remake/remake';
import { diskFailure, writeAtomically } from '../files/disk';
import { absolutePath } from '../files/paths';
import { log } from '../log';
import { print, type CliCommand } from './command';
import { oneOf, type Flags } from './flags';
import { withLocalEngine, type LocalEngine } from './local-engine';
import { withProgress } from './progress';

/** Each recording's note and velocity, from flags that are given once for each or not at all. */
function parsePlaying({ note = [], velocity = [] }: Flags, count: number) {
  for (const [name, given] of Object.entries({ note, velocity })) {
    if (given.length === 0 || given.length === count) continue;
    throw new UsageError(`Give --${name} once for each recording, in their order, or not at all.`);
  }
  const velocities = velocity.map((text) => {
    if (Number(text) >= 0.01 && Number(text) <= 1) return Number(text);
    throw badValue('velocity', text, 'a number from 0.01 to 1');
  });
  const { notes = [] } = parseTake({ note });
  return (index: number) => ({ note: notes[index]?.note, velocity: velocities[index] });
}

async function readSource(engine: LocalEngine, file: string, signal: AbortSignal) {
  const path = absolutePath(file);
  const fileRate = readHeader(path, await engine.read(path))?.sampleRate ?? modelRate;
  const { sound } = await engine.loadSound(path, modelRate, signal);
  return { name: basename(path), audio: sound, fileRate };
}

/** `famulus remake`: writes a patch that sounds like some recordings. */
export const remake: CliCommand = async (invocation) => {
  const { files, flags, stop: signal } = invocation;
  const [first] = files;
  if (first === undefined || files.length > mostSources) {
    throw new UsageError(
      `remake takes 1 to ${mostSources} recordings: famulus remake SOUND… -o OUT.dsp`,
    );
  }
  const output = flags.output ?? `${parse(first).name}.dsp`;
  if (!/\.dsp$/i.test(output)) throw new UsageError(`${output} must end in .dsp.`);
  const path = absolutePath(output);
  if (
    flags.output === undefined &&
    (await access(path).then(
      () => true,
      () => false,
    ))
  ) {
    throw new Failure('conflict', `${output} exists already.`, `To replace it, give -o ${output}.`);
  }
  const model = oneOf('model', flags.model ?? 'auto', remakeModels);
  const { seed = '1' } = flags;
  if (!/^\d+$/.test(seed)) throw badValue('seed', seed, 'a whole number');
  const playingOf = parsePlaying(flags, files.length);

  return withLocalEngine(invocation, async (engine) => {
    const sources: RemakeSource[] = [];
    for (const [index, file] of files.entries()) {
      sources.push({ ...(await readSource(engine, file, signal)), ...playingOf(index) });
    }
    const options = {
      model,
      seed: Number(seed),
      image: false,
      signal,
      onProgress: () => undefined,
    };
    const { code, facts } = await withProgress(
      `Remaking ${first}`,
      remakeSources(engine, sources, options),
    );
    await writeAtomically(path, Buffer.from(code)).catch((error: unknown) => {
      throw diskFailure(error, path);
    });
    for (const warning of facts.warnings ?? []) log.info(`warning: ${warning}`);
    print(flags.json ? JSON.stringify({ path, ...facts }, null, 2) : `${output}: ${facts.summary}`);
    return 0;
  });
};
