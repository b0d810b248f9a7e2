import { Failure } from '../../shared/contract/errors';
import { badValue, parseDuration } from '../../shared/contract/invalid';
import { limits } from '../../shared/contract/limits';
import { checkSoundSize, readHeader } from '../../shared/engine/audio-files/formats';
import type { CompileService } from '../../shared/engine/compiler/service';
import type { LoadedSound } from '../../shared/engine/measure/take';
import { computeSha1 } from '../../shared/engine/sha1';
import { createCompileService } from '../../shared/engine/workers/compile-service';
import {
  createRenderService,
  type RenderService,
} from '../../shared/engine/workers/render-service';
import { searchWorkersOn, type StartWorkers } from '../../shared/engine/workers/search-workers';
import { withDeadline } from '../relay';
import { grantAccess } from '../files/access';
import { diskFailure, readLimited } from '../files/disk';
import type { Invocation } from './command';
import { createNodeHost } from './node-host';
import type { TemporaryTab } from './temporary-tab';

/** The engine in this process's threads, with the disk for its files. */
export class LocalEngine {
  readonly compiler: CompileService;
  readonly render: RenderService;
  readonly startWorkers: StartWorkers;
  /** How many patches it can work on at once. */
  readonly size: number;
  #tab: Promise<TemporaryTab> | undefined;

  constructor(readonly invocation: Invocation) {
    const { jobs, 'compile-timeout': timeout } = invocation.flags;
    if (jobs !== undefined && !/^[1-9]\d*$/.test(jobs))
      throw badValue('jobs', jobs, 'a number from 1');
    const deadlineMs =
      timeout === undefined ? limits.compileMs : parseDuration('compile-timeout', timeout);
    const host = createNodeHost();
    const size = (this.size = Number(jobs ?? host.cores));
    this.compiler = createCompileService(host, { size, deadlineMs, warm: true });
    this.render = createRenderService(host, { size });
    this.startWorkers = searchWorkersOn({ ...host, cores: size });
    // A render worker loads while the first patch compiles.
    this.render.warm();
  }

  /** Does the work on one file, with a signal for Ctrl-C and for `--request-timeout`. */
  withTimeout<T>(file: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { flags, options, stop } = this.invocation;
    if (flags['request-timeout'] === undefined) return work(stop);
    const message = `${file} was not done within the limit of ${options.callMs / 1000} s, and was cancelled.`;
    const timedOut = () => new Failure('timeout', message, 'Raise --request-timeout.');
    return withDeadline(stop, options.callMs, timedOut, work);
  }

  /** Fails with `forbidden` for an absolute path outside the folders of `--files`. */
  async checkAccess(path: string): Promise<void> {
    const { files } = this.invocation.options;
    if (files.length === 0) return;
    const own = this.#tab ? [(await this.#tab).folder] : [];
    await grantAccess([{ path, use: 'read' }], [...files, ...own]);
  }

  /** The bytes at an absolute path. */
  async read(path: string): Promise<Uint8Array<ArrayBuffer>> {
    await this.checkAccess(path);
    return readFile(path);
  }

  /** Decodes the file at an absolute path, to the samples that the tab would have. */
  async loadSound(path: string, sampleRate: number, signal: AbortSignal): Promise<LoadedSound> {
    const decode = (bytes: Uint8Array) =>
      this.render.run((worker) => worker.decodeSound(path, bytes, sampleRate), { signal });
    const bytes = await this.read(path);
    checkSoundSize(path, bytes.length);
    const sound =
      (await decode(bytes)) ?? (await decode(await this.#convertToWav(path, bytes, sampleRate)));
    if (!sound) throw Failure.from(new Error(`The tab gave no WAV for ${path}.`));
    return { sha1: await computeSha1(bytes), sound };
  }

  async #convertToWav(path: string, bytes: Uint8Array, sampleRate: number) {
    try {
      return await readFile(
        (await (await this.tab()).call('decode_sound', { path, sampleRate })).path,
      );
    } catch (thrown) {
      const { code, message } = Failure.from(thrown);
      if (code !== 'no_webapp') throw thrown;
      const format = readHeader(path, bytes)?.format ?? 'in no format that Famulus knows';
      throw new Failure(
        code,
        `${path} is ${format}, so it needs a browser to decode it. ${message}`,
        'Convert it to WAV, AIFF, CAF, FLAC, MP3 or Ogg, or install Chrome.',
      );
    }
  }

  /** A headless tab, for the little that only a browser can do. It starts on first use. */
  tab(): Promise<TemporaryTab> {
    return (this.#tab ??= import('./temporary-tab').then(({ openTemporaryTab }) =>
      openTemporaryTab(this.invocation),
    ));
  }

  async close(): Promise<void> {
    await (await this.#tab)?.close();
  }
}

const readFile = (path: string) =>
  readLimited(path).catch((error: unknown) => Promise.reject(diskFailure(error, path)));

/** Runs a command with an engine, and ends what that started. */
export async function withLocalEngine<T>(
  invocation: Invocation,
  work: (engine: LocalEngine) => Promise<T>,
): Promise<T> {
  const engine = new LocalEngine(invocation);
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
