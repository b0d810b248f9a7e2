import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import { badValue, UsageError } from '../../shared/contract/invalid';
import { readManifest, writeManifest } from '../../shared/contract/manifest';
import { isPassedOver } from '../../shared/contract/project-files';
import { type Report, soundReport } from '../../shared/contract/tools/report';
import type { Audio } from '../../shared/engine/analysis/audio';
import { type Baseline, checkBaseline } from '../../shared/engine/measure/baseline';
import { diskFailure, writeAtomically } from '../files/disk';
import { absolutePath, isWithin } from '../files/paths';
import type { Target } from './find-patches';
import type { LocalEngine } from './local-engine';

const defaultToleranceDb = -80;

/** Float32 values as little-endian bytes in base64. */
const floats = (count: number) =>
  z
    .base64()
    .transform((text) => Buffer.from(text, 'base64'))
    .refine(({ length }) => length === 4 * count, `must hold ${count} numbers`)
    .transform((bytes) => Float32Array.from({ length: count }, (_, i) => bytes.readFloatLE(4 * i)));

function encodeFloats(values: Float32Array): string {
  const bytes = Buffer.alloc(values.byteLength);
  values.forEach((value, i) => bytes.writeFloatLE(value, 4 * i));
  return bytes.toString('base64');
}

const baselineFormat = {
  type: 'famulus.baseline',
  version: 1,
  schema: z.object({
    take: z.record(z.string(), z.unknown()),
    report: soundReport.optional().catch(undefined),
    sketch: z.object({
      sampleRate: z.number(),
      frames: z.int(),
      channels: z.int(),
      sums: floats(512),
      segmentSums: floats(128),
    }),
  }),
};

/** Its presence marks a folder as one that `--update` wrote, and so may write again. */
const markerName = 'famulus-baselines.json';
const markerFormat = { type: 'famulus.baselines', version: 1, schema: z.object({}) };

/** What `check` says of a patch and its baseline. */
export interface BaselineOutcome {
  status: 'same' | 'changed' | 'missing' | 'written';
  path: string;
  residualDb: number | null;
  summary: string;
}

/** The folder of `--baseline`, with a JSON file for each patch. */
export class Baselines {
  readonly #folder: string;
  readonly #toleranceDb: number;
  /** The patch that each file is for, in this run. */
  readonly #owners = new Map<string, string>();

  /** Null without `--baseline`. With `--update`, it refuses a folder that holds other files. */
  static async open(engine: LocalEngine): Promise<Baselines | null> {
    const { baseline, update, tolerance } = engine.invocation.flags;
    if (baseline === undefined) {
      if (!update && tolerance === undefined) return null;
      throw new UsageError('--update and --tolerance need --baseline DIR.');
    }
    const baselines = new Baselines(engine, baseline);
    await engine.checkAccess(baselines.#folder);
    if (update) await baselines.#claimFolder();
    return baselines;
  }

  private constructor(
    private readonly engine: LocalEngine,
    folder: string,
  ) {
    const { tolerance = `${defaultToleranceDb}` } = engine.invocation.flags;
    if (!/^(-\d+(\.\d+)?|0) ?(dB)?$/i.test(tolerance)) {
      throw badValue('tolerance', tolerance, 'a level below the sound, such as -60');
    }
    this.#folder = absolutePath(folder);
    this.#toleranceDb = Number.parseFloat(tolerance);
  }

  /** Holds a patch's sound to its baseline or, with `--update`, makes it the baseline. */
  async check(
    target: Target,
    report: Report,
    audio: Audio,
    signal: AbortSignal,
  ): Promise<BaselineOutcome> {
    const { update } = this.engine.invocation.flags;
    const path = this.#pathFor(target);
    const sketch = await this.engine.render.run((worker) => worker.sketchAudio(audio), { signal });
    const now = { take: report.take, report: soundReport.parse(report), sketch };
    const before = await this.#read(path).catch((thrown: unknown) => {
      const { code } = Failure.from(thrown);
      // An update mends a damaged file, as a merge may leave one.
      if (code === 'not_found' || (update && code === 'invalid_args')) return null;
      throw thrown;
    });
    const { isWithin, ...checked } = before
      ? checkBaseline(before, now, this.#toleranceDb)
      : {
          isWithin: false,
          residualDb: null,
          summary: update ? 'It is new.' : 'Write it with --update.',
        };
    // What is within the tolerance stays, so that many small changes cannot add up unseen.
    if (isWithin) return { status: 'same', path, ...checked };
    if (!update) return { status: before ? 'changed' : 'missing', path, ...checked };
    const sums = { sums: encodeFloats(sketch.sums), segmentSums: encodeFloats(sketch.segmentSums) };
    await this.#write(
      path,
      writeManifest(baselineFormat, { ...now, sketch: { ...sketch, ...sums } }, 2),
    );
    return { status: 'written', path, ...checked };
  }

  /** A patch is named by its path from the folder above the baselines, or else from this one. */
  #pathFor({ file, project }: Target): string {
    const patch = absolutePath(file);
    const roots = [dirname(this.#folder), process.cwd(), ...(project ? [project.folder] : [])];
    const root = roots.find((folder) => folder !== patch && isWithin(folder, patch));
    const path = join(this.#folder, `${root ? relative(root, patch) : basename(patch)}.json`);
    const owner = this.#owners.get(path) ?? patch;
    this.#owners.set(path, owner);
    if (owner === patch) return path;
    throw new Failure(
      'conflict',
      `${patch} and ${owner} would share the baseline ${path}.`,
      'Run check from a folder that holds both.',
    );
  }

  async #read(path: string): Promise<Baseline> {
    const json = new TextDecoder().decode(await this.engine.read(path));
    return readManifest(baselineFormat, path, json);
  }

  async #write(path: string, json: string): Promise<void> {
    await this.engine.checkAccess(path);
    await writeAtomically(path, Buffer.from(`${json}\n`)).catch((error: unknown) => {
      throw diskFailure(error, path);
    });
  }

  async #claimFolder(): Promise<void> {
    const names = await readdir(this.#folder).catch((error: unknown): string[] => {
      const failure = diskFailure(error, this.#folder);
      if (failure.code === 'not_found') return [];
      throw failure;
    });
    if (names.includes(markerName)) return;
    if (!names.every(isPassedOver)) {
      throw new Failure(
        'conflict',
        `${this.#folder} holds files that --update did not write. Nothing was written.`,
        'Give a new folder, such as one inside it.',
      );
    }
    await this.#write(join(this.#folder, markerName), writeManifest(markerFormat, {}, 2));
  }
}
