import type { Endpoint, Remote } from 'comlink';
import { Failure } from '../../contract/errors';
import { connect } from './port';

export interface PoolOptions<Api> {
  /** The most workers alive at once. They start when they are needed. */
  size: number;
  /** The most background jobs that run at once. By default they leave one worker free. */
  backgroundSize?: number;
  /** A job that has run this long fails if another finds no worker, so that runaways block nothing. */
  crowded?: { afterMs: number; failure: Failure };
  /** Starts a worker whose entry point calls `serve`. */
  spawn(): Endpoint & { terminate(): void };
  /** Readies each new worker before its first job. */
  prepare?(api: Remote<Api>): Promise<unknown>;
}

export interface JobOptions {
  /** Counted from when a worker takes the job. Past it, that worker is terminated. */
  deadlineMs: number;
  /** What the job then fails with. */
  timeoutFailure?: Failure;
  signal?: AbortSignal | undefined;
  /** It waits for other jobs, and is stopped and run afresh if one needs its worker. */
  background?: boolean | undefined;
}

interface Job<Api> extends JobOptions {
  slow?: boolean;
  task(api: Remote<Api>): Promise<unknown>;
  resolve(value: unknown): void;
  reject(failure: Failure): void;
}

interface Slot<Api> {
  worker: { terminate(): void };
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
  #seats: Slot<Api>[] = [];
  #queue: Job<Api>[] = [];

  constructor(options: PoolOptions<Api>) {
    this.#options = options;
  }

  /** Starts workers ahead of need, until this many are idle or the pool is full. */
  warm(idle = 1): void {
    const { size } = this.#options;
    while (this.#seats.length < size && this.#seats.filter(({ job }) => !job).length < idle) {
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
      const seat = job && this.#seatFor(job);
      if (!seat) return;
      this.#queue = this.#queue.filter((other) => other !== job);
      this.#assign(seat, job);
    }
  }

  #seatFor({ background }: Job<Api>): Slot<Api> | undefined {
    const { size, backgroundSize = Math.max(1, size - 1) } = this.#options;
    const inBackground = this.#seats.filter(({ job }) => job?.background);
    if (background && inBackground.length >= backgroundSize) return undefined;
    const idle = this.#seats.find(({ job }) => !job);
    if (idle) return idle;
    if (this.#seats.length < size) return this.#start();
    if (background) return undefined;

    const yielding = this.#seats.find(({ job }) => job?.signal?.aborted) ?? inBackground.at(-1);
    if (!yielding) return this.#crowdOut();
    const interrupted = this.#retire(yielding);
    if (interrupted && !interrupted.signal?.aborted) this.#queue.unshift(interrupted);
    return this.#start();
  }

  #crowdOut(): Slot<Api> | undefined {
    const { crowded } = this.#options;
    const seat = this.#seats.find(({ job }) => job?.slow);
    if (!crowded || !seat) return undefined;
    this.#retire(seat)?.reject(crowded.failure);
    return this.#start();
  }

  #start(): Slot<Api> {
    const worker = this.#options.spawn();
    const api = connect<Api>(worker);
    const seat: Slot<Api> = { worker, api, ready: Promise.resolve(this.#options.prepare?.(api)) };
    seat.ready.catch((thrown: unknown) => this.#fail(seat, Failure.from(thrown)));
    worker.addEventListener('error', (event) => this.#fail(seat, crashed(event)));
    this.#seats.push(seat);
    return seat;
  }

  #assign(seat: Slot<Api>, job: Job<Api>): void {
    seat.job = job;
    this.#allow(seat, job.deadlineMs, job.timeoutFailure ?? late(job.deadlineMs));
    const { crowded } = this.#options;
    if (crowded && !job.background) {
      seat.slowTimer = setTimeout(() => {
        job.slow = true;
        this.#dispatch();
      }, crowded.afterMs);
    }
    seat.ready
      .then(() => (job.signal?.aborted || seat.job !== job ? undefined : job.task(seat.api)))
      .then(
        (value) => {
          if (seat.job !== job) return;
          job.resolve(value);
          this.#release(seat);
        },
        (thrown: unknown) => {
          if (seat.job !== job) return;
          const failure = Failure.from(thrown);
          // After an error that nobody foresaw, the worker's state cannot be trusted.
          if (failure.code === 'internal') {
            this.#fail(seat, failure);
            return;
          }
          job.reject(failure);
          this.#release(seat);
        },
      );
  }

  #allow(seat: Slot<Api>, ms: number, failure: Failure): void {
    clearTimeout(seat.timer);
    seat.timer = setTimeout(() => this.#fail(seat, failure), ms);
  }

  #cancel(job: Job<Api>): void {
    const failure = Failure.from(job.signal?.reason);
    job.reject(failure);
    const seat = this.#seats.find((other) => other.job === job);
    if (seat) this.#allow(seat, graceMs, failure);
    this.#dispatch();
  }

  #release(seat: Slot<Api>): void {
    clearJob(seat);
    this.#dispatch();
  }

  #fail(seat: Slot<Api>, failure: Failure): void {
    this.#retire(seat)?.reject(failure);
    this.#dispatch();
  }

  /** Terminates the worker, and gives the job that it had. */
  #retire(seat: Slot<Api>): Job<Api> | undefined {
    const { job } = seat;
    clearJob(seat);
    seat.worker.terminate();
    this.#seats = this.#seats.filter((other) => other !== seat);
    return job;
  }
}

function clearJob<Api>(seat: Slot<Api>): void {
  clearTimeout(seat.timer);
  clearTimeout(seat.slowTimer);
  seat.job = undefined;
}

function late(ms: number): Failure {
  return new Failure('timeout', `The work took over ${ms / 1000} s.`, 'Ask for less at once.');
}

function crashed(event: Event): Failure {
  const { message = 'its script did not load' } = event as Partial<ErrorEvent>;
  return new Failure(
    'internal',
    `A worker stopped: ${message}.`,
    'Call again, which starts a new one. If it persists, reload the tab.',
  );
}
