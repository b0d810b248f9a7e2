import type { Remote } from 'comlink';
import { Failure } from '../../contract/errors';
import type { WorkerHandle } from './host';
import { connect } from './port';

/** How a pool starts and shares its workers. */
export interface PoolOptions<Api> {
  /** The most workers alive at once. They start when they are needed. */
  size: number;
  /** The most background jobs that run at once. By default they leave one worker free. */
  backgroundSize?: number;
  /** A job that has run this long fails if another finds no worker, so that runaways block nothing. */
  crowded?: { afterMs: number; failure: Failure };
  /** Starts a worker whose entry point calls `serve`. */
  spawn(): WorkerHandle;
  /** Readies each new worker before its first job. */
  prepare?(api: Remote<Api>): Promise<unknown>;
}

/** How long one job may take, and what may stop it. */
export interface JobOptions {
  /** Counted from when a worker takes the job. Past it, that worker is terminated. */
  deadlineMs: number;
  /** What the job then fails with. */
  timeoutFailure?: Failure;
  signal?: AbortSignal | undefined;
  /** It waits for other jobs, and is stopped if one needs its worker. It runs afresh when they have ended. */
  background?: boolean | undefined;
}

interface Job<Api> extends JobOptions {
  slow?: boolean;
  wasPreempted?: boolean;
  task(api: Remote<Api>): Promise<unknown>;
  resolve(value: unknown): void;
  reject(failure: Failure): void;
}

/** A worker, and the job that it has. */
interface Slot<Api> {
  worker: WorkerHandle;
  api: Remote<Api>;
  ready: Promise<unknown>;
  job?: Job<Api> | undefined;
  timer?: ReturnType<typeof setTimeout>;
  /** Marks its job as slow when the time for `crowded` has passed. */
  slowTimer?: ReturnType<typeof setTimeout>;
}

/** A cancelled job may run on for this long, since most end sooner than a new worker starts. */
const graceMs = 1000;

/** Workers that each run one job at a time. One that is late or has crashed is replaced. */
export class Pool<Api> {
  readonly #options: PoolOptions<Api>;
  #slots: Slot<Api>[] = [];
  #queue: Job<Api>[] = [];

  constructor(options: PoolOptions<Api>) {
    this.#options = options;
  }

  /** Starts workers ahead of need, until this many are idle or the pool is full. */
  warm(idle = 1): void {
    const { size } = this.#options;
    while (this.#slots.length < size && this.#slots.filter(({ job }) => !job).length < idle) {
      this.#start();
    }
  }

  /** Gives the task a worker to itself. A background task may run twice: let it transfer nothing. */
  run<T>(task: (api: Remote<Api>) => Promise<T>, options: JobOptions): Promise<T> {
    const { signal } = options;
    if (signal?.aborted) return Promise.reject(Failure.from(signal.reason));
    const finished = new AbortController();
    return new Promise<T>((resolve, reject) => {
      const job: Job<Api> = { ...options, task, resolve, reject };
      signal?.addEventListener('abort', () => this.#cancel(job), { signal: finished.signal });
      this.#queue.push(job);
      this.#dispatch();
    }).finally(() => finished.abort());
  }

  #dispatch(): void {
    this.#queue = this.#queue.filter(({ signal }) => !signal?.aborted);
    for (;;) {
      const job = this.#queue.find(({ background }) => !background) ?? this.#queue[0];
      const slot = job && this.#slotFor(job);
      if (!slot) return;
      this.#queue = this.#queue.filter((other) => other !== job);
      this.#assign(slot, job);
    }
  }

  #slotFor({ background, wasPreempted }: Job<Api>): Slot<Api> | undefined {
    const { size, backgroundSize = Math.max(1, size - 1) } = this.#options;
    const inBackground = this.#slots.filter(({ job }) => job?.background);
    if (background && inBackground.length >= backgroundSize) return undefined;
    // Otherwise it would start between any two jobs of a scan, and cost each of them a new worker.
    if (wasPreempted && this.#slots.some(({ job }) => job && !job.background)) return undefined;
    const idle = this.#slots.find(({ job }) => !job);
    if (idle) return idle;
    if (this.#slots.length < size) return this.#start();
    if (background) return undefined;

    const preempted = this.#slots.find(({ job }) => job?.signal?.aborted) ?? inBackground.at(-1);
    if (!preempted) return this.#evictSlowJob();
    const interrupted = this.#terminate(preempted);
    if (interrupted && !interrupted.signal?.aborted) {
      interrupted.wasPreempted = true;
      this.#queue.unshift(interrupted);
    }
    return this.#start();
  }

  #evictSlowJob(): Slot<Api> | undefined {
    const { crowded } = this.#options;
    const slot = this.#slots.find(({ job }) => job?.slow);
    if (!crowded || !slot) return undefined;
    this.#terminate(slot)?.reject(crowded.failure);
    return this.#start();
  }

  #start(): Slot<Api> {
    const worker = this.#options.spawn();
    const api = connect<Api>(worker);
    const slot: Slot<Api> = { worker, api, ready: Promise.resolve(this.#options.prepare?.(api)) };
    slot.ready.catch((thrown: unknown) => this.#fail(slot, Failure.from(thrown)));
    worker.addEventListener('error', (event: unknown) => this.#fail(slot, crashed(event)));
    this.#slots.push(slot);
    return slot;
  }

  #assign(slot: Slot<Api>, job: Job<Api>): void {
    slot.job = job;
    this.#setDeadline(slot, job.deadlineMs, job.timeoutFailure ?? timedOut(job.deadlineMs));
    const { crowded } = this.#options;
    if (crowded && !job.background) {
      slot.slowTimer = setTimeout(() => {
        job.slow = true;
        this.#dispatch();
      }, crowded.afterMs);
    }
    slot.ready
      .then(() => (job.signal?.aborted || slot.job !== job ? undefined : job.task(slot.api)))
      .then(
        (value) => {
          if (slot.job !== job) return;
          job.resolve(value);
          this.#release(slot);
        },
        (thrown: unknown) => {
          if (slot.job !== job) return;
          const failure = Failure.from(thrown);
          // After an error that nobody foresaw, the worker's state cannot be trusted.
          if (failure.code === 'internal') {
            this.#fail(slot, failure);
            return;
          }
          job.reject(failure);
          this.#release(slot);
        },
      );
  }

  #setDeadline(slot: Slot<Api>, ms: number, failure: Failure): void {
    clearTimeout(slot.timer);
    slot.timer = setTimeout(() => this.#fail(slot, failure), ms);
  }

  #cancel(job: Job<Api>): void {
    const failure = Failure.from(job.signal?.reason);
    job.reject(failure);
    const slot = this.#slots.find((other) => other.job === job);
    if (slot) this.#setDeadline(slot, graceMs, failure);
    this.#dispatch();
  }

  #release(slot: Slot<Api>): void {
    clearJob(slot);
    this.#dispatch();
  }

  #fail(slot: Slot<Api>, failure: Failure): void {
    this.#terminate(slot)?.reject(failure);
    this.#dispatch();
  }

  /** Terminates the worker, and gives the job that it had. */
  #terminate(slot: Slot<Api>): Job<Api> | undefined {
    const { job } = slot;
    clearJob(slot);
    slot.worker.terminate();
    this.#slots = this.#slots.filter((other) => other !== slot);
    return job;
  }
}

function clearJob<Api>(slot: Slot<Api>): void {
  clearTimeout(slot.timer);
  clearTimeout(slot.slowTimer);
  slot.job = undefined;
}

function timedOut(ms: number): Failure {
  return new Failure('timeout', `The work took over ${ms / 1000} s.`, 'Ask for less at once.');
}

function crashed(event: unknown): Failure {
  const { message = 'its script did not load' } = event as { message?: string };
  return new Failure(
    'internal',
    `A worker stopped: ${message}.`,
    'Call again, which starts a new one. If it persists, reload the tab.',
  );
}
