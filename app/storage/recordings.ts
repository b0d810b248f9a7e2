import { TaskQueue } from '../../shared/contract/queue';
import type { Bytes, Folder } from './disk';

/** A recording's interleaved Float32 samples, in pieces. `startedAt` also identifies it. */
interface StoredRecording {
  startedAt: number;
  channels: number;
  pieces: Bytes[];
}

const parseName = (name: string) => {
  const [startedAt = 0, channels = 0, index = 0] = name.split('-').map(Number);
  return { name, startedAt, channels, index };
};

/** Recordings that have not been saved yet, written piece by piece so that they outlive the page. */
export class RecordingStore {
  readonly #queue = new TaskQueue();

  constructor(
    private readonly folder: Folder,
    /** Tells the person what became of a recording. */
    readonly notify: (notice: string) => void,
  ) {}

  append(piece: {
    startedAt: number;
    channels: number;
    index: number;
    samples: Blob;
  }): Promise<void> {
    const { startedAt, channels, index, samples } = piece;
    return this.#queue.run(async () =>
      this.folder.write(
        `${startedAt}-${channels}-${index}`,
        new Uint8Array(await samples.arrayBuffer()),
      ),
    );
  }

  remove(startedAt: number): Promise<void> {
    return this.#queue.run(async () => {
      for (const file of await this.#list()) {
        if (file.startedAt === startedAt) await this.folder.remove(file.name);
      }
    });
  }

  /** Every recording that is stored, oldest first. */
  readAll(): Promise<StoredRecording[]> {
    return this.#queue.run(async () => {
      const recordings = new Map<number, StoredRecording>();
      for (const { name, startedAt, channels } of await this.#list()) {
        const piece = await this.folder.read(name);
        if (!recordings.has(startedAt))
          recordings.set(startedAt, { startedAt, channels, pieces: [] });
        if (piece) recordings.get(startedAt)?.pieces.push(piece);
      }
      return [...recordings.values()];
    });
  }

  /** Resolves when all that was asked so far has been done. */
  settled(): Promise<void> {
    return this.#queue.drained();
  }

  async #list() {
    const files = (await this.folder.list()).map(parseName).filter(({ channels }) => channels > 0);
    return files.sort((a, b) => a.startedAt - b.startedAt || a.index - b.index);
  }
}
