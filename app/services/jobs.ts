import { Cell, until, type Watched } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { Actor } from '../../shared/contract/tools/fields';
import { longestWaitMs, type JobReply } from '../../shared/contract/tools/jobs';
import type { RenderJob } from '../../shared/engine/player/render';
import type { Store } from '../workspace/store';
import { authorName, type Call } from './call';

/** How a job stands. `reply` is what its tool would answer now. */
export interface JobProgress<Reply extends JobReply = JobReply> {
  reply: Reply;
  done: number;
  total: number;
  message: string;
  /** What its candidates are played with. */
  renderJob?: RenderJob;
  /** A PNG for the reply of the call that started it. */
  picture?: Uint8Array | null;
}

/** Work that outlives the call that started it. */
export interface Job extends JobProgress {
  /** Counts up from 1 in this tab. */
  id: number;
  actor: Actor;
  filename: string;
  /** The last job of each other tool, so that one search does not wipe another's result. */
  others: Job[];
}

/** What a job's work is handed. */
export interface JobContext<Own extends JobProgress> {
  /** Aborts when the job is to stop. It should then end with its best so far. */
  signal: AbortSignal;
  /** Whether whoever stopped it wants that best applied. */
  keeps: () => boolean;
  report: (progress: Own) => void;
}

/** Progress raises the version and reaches clients no more often than this. */
const progressEveryMs = 500;

const isRunning = (job: Job | null): job is Job => job?.reply.status === 'running';

/** The running or last job of each tool, given the latest of all. */
export const recentJobs = (latest: Job | null): Job[] => (latest ? [latest, ...latest.others] : []);

/** Holds the one job: the running one, or else the last. */
export class JobSlot implements Watched<Job | null> {
  readonly #job = new Cell<Job | null>(null);
  readonly #store: Store;
  #stop = new AbortController();
  #keeps = false;
  #reportedAt = 0;

  constructor(store: Store, lifetime: AbortSignal) {
    this.#store = store;
    lifetime.addEventListener('abort', () => this.cancel());
  }

  get(): Job | null {
    return this.#job.get();
  }

  subscribe(listener: (job: Job | null) => void): () => void {
    return this.#job.subscribe(listener);
  }

  get running(): boolean {
    return isRunning(this.get());
  }

  /** Resolves once no job runs and its result is stored, however it ended. */
  async idle(signal?: AbortSignal): Promise<void> {
    await until(this, (job) => !isRunning(job), signal);
  }

  requireFree(): void {
    const job = this.get();
    if (!isRunning(job)) return;
    throw new Failure(
      'busy',
      `${job.reply.tool} is running on ${job.filename}, started by ${authorName(job.actor)}. ${job.message}`,
      'Wait for it with get_job and waitMs, or stop it with cancel_job.',
    );
  }

  /** Starts work that outlives the call. Whatever it throws ends the job as `failed`. */
  start<Own extends JobProgress>(
    first: Own & Pick<Job, 'actor' | 'filename'>,
    work: (context: JobContext<Own>) => Promise<Own>,
  ): void {
    this.requireFree();
    const { signal } = (this.#stop = new AbortController());
    this.#keeps = false;
    const last = this.get();
    const others = (last ? [{ ...last, others: [] }, ...last.others] : []).filter(
      ({ reply }) => reply.tool !== first.reply.tool,
    );
    let job: Job = { ...first, id: (last?.id ?? 0) + 1, others };
    const report = (progress: JobProgress) => this.#publish((job = { ...job, ...progress }));
    this.#reportedAt = -Infinity;
    report(first);
    work({ signal, keeps: () => this.#keeps, report }).then(report, (thrown: unknown) => {
      const error = Failure.from(thrown).toJSON();
      const summary = `It failed, and changed nothing: ${error.message}`;
      const reply = { ...job.reply, status: 'failed', summary, error } as const;
      report({ ...job, message: summary, reply });
    });
  }

  cancel({ keep = false } = {}): void {
    if (this.#stop.signal.aborted) return;
    this.#keeps = keep;
    this.#stop.abort();
  }

  /** The present job once it has ended, or as it stands after the wait. The call gets its progress. */
  async follow(call: Pick<Call, 'signal' | 'reportProgress'>, waitMs: number): Promise<Job> {
    const present = this.get();
    if (!present) {
      throw new Failure(
        'not_found',
        'No job has run in this tab.',
        'mutate, evolve and remake start one.',
      );
    }
    if (waitMs <= 0 || !isRunning(present)) return present;

    let [latest, reportedAt, reportedDone] = [present, -Infinity, -1];
    const hasEnded = (job: Job | null) => {
      if (job) latest = job;
      const { done, total, message } = latest;
      const isDue = !isRunning(latest) || performance.now() - reportedAt >= progressEveryMs;
      // MCP asks that progress rises with each notification.
      if (isDue && done > reportedDone) {
        [reportedAt, reportedDone] = [performance.now(), done];
        call.reportProgress({ done, total, message });
      }
      return !isRunning(latest);
    };
    const timeUp = AbortSignal.timeout(Math.ceil(Math.min(waitMs, longestWaitMs)));
    await until(this, hasEnded, AbortSignal.any([call.signal, timeUp])).catch(() => undefined);
    call.signal.throwIfAborted();
    return latest;
  }

  #publish(job: Job): void {
    this.#job.set(job);
    if (isRunning(job) && performance.now() - this.#reportedAt < progressEveryMs) return;
    this.#reportedAt = performance.now();
    const { reply, actor, filename, done, total, message } = job;
    const { tool, status } = reply;
    this.#store.setTab({
      job: { tool, status, actor: authorName(actor), filename, done, total, message },
    });
  }
}
