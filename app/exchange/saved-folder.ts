import { Failure } from '../../shared/contract/errors';
import { baseName, splitExtension } from '../../shared/contract/filenames';
import { currentText, listNames, moveInBundle, type Bundle } from './bundle';
import type { Settings } from '../workspace/state';
import type { Files } from '../services/call';
import { decodeTextFile } from '../../shared/engine/text-file';
import { toBytes } from '../storage/disk';
import { namesForDisk } from '../../shared/contract/disk-names';
import {
  folderManifestName,
  readFolderManifest,
  writeFolderManifest,
  type FolderManifest,
} from '../../shared/contract/folder-manifest';
import { asFolder } from './disk';

/** What a file manager or git leaves in a folder that a person would call empty. */
const ignorableNames = /^(\.git.*|\.DS_Store|Thumbs\.db|desktop\.ini)$/;

type Content = Uint8Array | (() => Promise<Uint8Array>);

/** One save into a folder: first the source, then what was made from it. */
export class SavedFolder {
  readonly #folder: string;
  readonly #patch: string;
  readonly #sources: Map<string, Uint8Array>;
  readonly #patches: FolderManifest['patches'];
  #rendered: string[] = [];

  constructor(
    private readonly disk: Files,
    private readonly path: string,
    bundle: Bundle,
    private readonly settings: Settings,
  ) {
    const renames = namesForDisk(listNames(bundle), [folderManifestName]);
    const { files, sounds, selected } = moveInBundle(bundle, renames);
    this.#folder = asFolder(path);
    this.#patch = selected ?? '';
    const played = files
      .slice(1)
      .flatMap((file) => (file.settings ? [[file.filename, file.settings] as const] : []));
    this.#patches = played.length > 0 ? Object.fromEntries(played) : undefined;
    this.#sources = new Map([
      ...files.map((file) => [file.filename, toBytes(currentText(file))] as const),
      ...sounds.map(({ name, bytes }) => [name, bytes] as const),
    ]);
  }

  get paths(): string[] {
    const names = [...this.#sources.keys(), folderManifestName, ...this.#rendered];
    return names.map((name) => this.#folder + name);
  }

  /** The old audio goes first, so that the folder never holds the audio of another source. */
  async writeSource(): Promise<void> {
    for (const name of await this.#renderedEarlier()) await this.disk.remove(this.#folder + name);
    await this.#write(this.#sources);
  }

  /** Adds files that are named after the patch, by their endings; and others, each made as it is written. */
  async writeRendered(
    byEnding: Record<string, Uint8Array | null>,
    others = new Map<string, Content>(),
  ): Promise<void> {
    const [stem] = splitExtension(baseName(this.#patch));
    const wanted = [
      ...Object.entries(byEnding).flatMap(([ending, bytes]) =>
        bytes ? [{ name: stem + ending, bytes }] : [],
      ),
      ...[...others].map(([name, bytes]) => ({ name, bytes })),
    ];
    const free = namesForDisk(
      wanted.map(({ name }) => name),
      [...this.#sources.keys()],
    );
    const contents = new Map(wanted.map(({ name, bytes }) => [free.get(name) ?? name, bytes]));
    this.#rendered = [...contents.keys()];
    await this.#write(contents);
  }

  /** The manifest goes first, so that a save which is cut short leaves a folder that is ours. */
  async #write(contents: Map<string, Content>): Promise<void> {
    const manifest = {
      patch: this.#patch,
      settings: this.settings,
      patches: this.#patches,
      rendered: this.#rendered,
    };
    await this.disk.write(
      this.#folder + folderManifestName,
      toBytes(writeFolderManifest(manifest)),
    );
    for (const [name, bytes] of contents)
      await this.disk.write(
        this.#folder + name,
        typeof bytes === 'function' ? await bytes() : bytes,
      );
  }

  /** What an earlier save rendered here. Refuses a folder that is neither ours, new nor empty. */
  async #renderedEarlier(): Promise<string[]> {
    const entries = await this.disk.list(this.path).catch((thrown: unknown) => {
      if (Failure.from(thrown).code === 'not_found') return [];
      throw thrown;
    });
    if (entries?.every(({ name }) => ignorableNames.test(name))) return [];
    if (!entries?.some(({ name }) => name === folderManifestName)) {
      throw new Failure(
        'conflict',
        `${this.path} is ${entries ? 'a folder with files that save did not write' : 'a file'}. Nothing was written.`,
        'Give a new folder, such as one inside it that is named after the patch.',
      );
    }
    const path = this.#folder + folderManifestName;
    return readFolderManifest(path, decodeTextFile(await this.disk.read(path))).rendered;
  }
}
