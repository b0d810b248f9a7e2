import { LRUCache } from 'lru-cache';
import { KiB, MiB } from '../../shared/contract/limits';
import type { Audio } from '../../shared/engine/analysis/audio';
import type { ListenOutcome } from '../../shared/engine/measure/listen';
import type { ListenOutputs } from '../../shared/engine/measure/listen-jobs';

const bytesIn = ({ picture, wav, audio }: ListenOutcome) =>
  [picture, wav, ...(audio?.channels ?? [])].reduce((sum, it) => sum + (it?.byteLength ?? 0), KiB);

/** An outcome with just the outputs that are wanted; null if it lacks one. */
function select(kept: ListenOutcome, wanted: ListenOutputs): ListenOutcome | null {
  const picture = wanted.picture ? (kept.picture ?? undefined) : null;
  const wav = wanted.wavChannels ? (kept.wav ?? undefined) : null;
  const audio = wanted.samples ? (kept.audio ?? undefined) : null;
  if (picture === undefined || wav === undefined || audio === undefined) return null;
  return { ...kept, picture, wav, audio };
}

/** The last few reports, so that a `listen`, the verdict and the next edit share one render. */
export class ReportCache {
  readonly #kept = new LRUCache({ maxSize: 16 * MiB, sizeCalculation: bytesIn });
  /** Background work is not listed: it can be held up, so no call should wait for it. */
  readonly #underWay = new Map<string, Promise<ListenOutcome>>();

  /**
   * The kept outcome, else that of `listen`. Background work also waits for one that is under way.
   * Where only the picture is missing, `draw` makes it from the kept samples.
   */
  async get(
    key: string,
    wanted: ListenOutputs,
    background: boolean | undefined,
    listen: () => Promise<ListenOutcome>,
    draw: (audio: Audio, kept: ListenOutcome) => Promise<ListenOutcome['picture']>,
  ): Promise<ListenOutcome> {
    const shared = background ? await this.#underWay.get(key)?.catch(() => null) : null;
    const kept = shared ?? this.#kept.get(key);
    const found = kept && select(kept, wanted);
    if (found) return found;
    const rest = kept && select(kept, { ...wanted, picture: false });
    if (rest && kept.audio) {
      const picture = await draw(kept.audio, kept);
      this.#kept.set(key, { ...kept, picture });
      return { ...rest, picture };
    }
    const work = listen();
    if (!background) this.#underWay.set(key, work);
    const outcome = await work.finally(() => this.#underWay.delete(key));
    this.#kept.set(key, outcome);
    return outcome;
  }
}
