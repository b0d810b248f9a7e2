import { ChangeSet, Text } from '@codemirror/state';
import { Cell } from '../../../shared/contract/cell';
import { Failure } from '../../../shared/contract/errors';
import type { Place, SyncReply, SyncRequest } from '../../workspace/buffers';
import { Checkpoints } from '../../workspace/buffer';
import { freeName } from '../../../shared/contract/filenames';
import { versionsByFile } from '../../workspace/sessions';
import { asStored, diffTexts, interleaveChanges, toText } from '../../workspace/merge';
import { isLibrary } from '../../workspace/state';
import type { Studio } from '../studio';
import { Following, type Selection } from './following';

/** What the editor shows. */
export interface ShownText {
  /** Null in the empty slot. */
  place: Place | null;
  /** The version's own text. */
  stored: string;
  /** That text, or the draft over it. */
  text: string;
  /** Who made an edit that the draft overlaps. */
  overlappedBy: string | null;
}

/** The view that a client drives. */
export interface EditorSurface {
  /** Shows another text. The ids name the buffer that is left and the one that is entered. */
  open(text: string, left: string | undefined, entered: string | undefined): void;
  /** Applies changes that were not typed here. */
  apply(changes: ChangeSet): void;
  notify(message: string): void;
}

/** All that an editor knows of the workspace, which may be in another tab. */
export type EditorHost = Pick<Studio, 'run' | 'store' | 'drafts'>;

/** The first version of a patch whose first typing does not compile. */
const silence = 'process = 0;\n';

async function createPatchFromTyping({ store, run }: EditorHost, code: string): Promise<Place> {
  const filename = freeName('untitled.dsp', (name) =>
    versionsByFile(store.get().workspace).has(name),
  );
  const whole = await run('submit', { filename, code }).catch(() => null);
  const { sha1 } = whole?.persisted
    ? whole
    : await run('submit', { filename, code: silence, persistOnSuccessOnly: false });
  return { filename, sha1, isCurrent: true };
}

/** Stores the keys that a closed editor left behind, even if the writing tab changes meanwhile. */
export async function deliverKeys(host: EditorHost, request: SyncRequest): Promise<void> {
  const { buffer } = await host.run('sync_draft', { request });
  if (!buffer) return;
  const { saved } = await host.run('flush_draft', { buffer: buffer.revision.buffer });
  if (!saved) await deliverKeys(host, request);
}

/**
 * One editor's side of the typing. Keys show at once and go to the workspace one batch at a time;
 * each reply brings what others have changed, which is mapped through the keys typed meanwhile.
 */
export class EditorClient {
  readonly shown = new Cell<ShownText>({ place: null, stored: '', text: '', overlappedBy: null });
  /** Why the text could not be read, or the typing not be stored. */
  readonly failure = new Cell<Failure | null>(null);
  readonly following = new Following(() => void this.sync());
  /** What was typed in the empty slot, and is no patch yet. */
  unfiled = '';
  readonly #id = crypto.randomUUID();
  readonly #host: EditorHost;
  readonly #surface: EditorSurface;
  readonly #unsaved = new Checkpoints();
  #text = Text.empty;
  #unsent = ChangeSet.empty(0);
  /** The last reply about the open text. */
  #open: SyncReply | null = null;
  #syncing: Promise<void> | null = null;
  #flushing: Promise<void> | null = null;
  #isDue = false;
  #isStopped = false;

  constructor(host: EditorHost, surface: EditorSurface) {
    this.#host = host;
    this.#surface = surface;
  }

  /** Opens `unfiled` typing, else `place`, else the selection, and keeps in step until stopped. */
  start({ place, unfiled = '' }: { place?: Place | undefined; unfiled?: string } = {}): () => void {
    const { store, drafts } = this.#host;
    const stops = [store, drafts].map((watched) => watched.subscribe(() => void this.sync()));
    this.unfiled = unfiled;
    this.following.start(unfiled ? null : place);
    void this.sync();
    return () => {
      this.#isStopped = true;
      for (const stop of stops) stop();
    };
  }

  /** Takes a change that the person has made in the view. */
  type(keys: ChangeSet): void {
    if (this.#unsent.empty) this.#unsaved.add(this.#text);
    this.#unsaved.addKeys(keys, this.#text);
    this.#unsent = this.#unsent.compose(keys);
    this.#text = keys.apply(this.#text);
    this.following.noteKey();
    this.#publish();
    void this.sync();
  }

  /** The keys that may not be stored yet, as the last request of an editor that closes. */
  get unsaved(): SyncRequest | null {
    return this.#open && this.#unsaved.points.length > 0
      ? { ...this.#describe(this.#open.place), isLast: true }
      : null;
  }

  /** Resolves once the workspace has every key so far, and the view every change. Never rejects. */
  sync(): Promise<void> {
    this.#isDue = true;
    // It starts after the announcement that asked for it, and after the view's own update.
    return (this.#syncing ??= Promise.resolve().then(async () => {
      while (this.#isDue && !this.#isStopped) {
        this.#isDue = false;
        await this.#catchUp().catch((thrown: unknown) => this.failure.set(Failure.from(thrown)));
      }
      this.#syncing = null;
    }));
  }

  /** Makes the draft a version. Code that does not compile is refused, and stays a draft. */
  async commit(): Promise<void> {
    this.following.stopTyping();
    // The person may well type on.
    this.following.noteCursorMove();
    await this.sync();
    if (!this.#open) return;
    const { place } = this.#open;
    const { persisted, settingsNotes = [], warnings } = await this.#host.run('commit_draft', place);
    // A library's warnings name the patches that it breaks. The verdict covers a patch's others.
    const notes = isLibrary(place.filename) ? warnings : settingsNotes;
    if (notes.length > 0) this.#surface.notify(notes.join(' '));
    if (persisted) return;
    const message = 'The code does not compile, so it stays a draft.';
    throw new Failure('compile_error', message, 'The error is shown under the code.');
  }

  async #catchUp(): Promise<void> {
    if (!this.#open && !this.#unsent.empty) await this.#fileTyping();
    const { selection, exists } = await this.#exchange();
    const { place, stored, text } = this.shown.get();
    const target = this.following.decide(place, exists && text !== stored, selection);
    if (target === undefined) return;
    await this.#flushing;
    if (this.#open && this.#unsaved.points.length > 0 && !this.failure.get()) this.#isDue = true;
    else await this.#switchTo(target);
  }

  #describe(place: Place): SyncRequest {
    const unsaved = this.#unsaved.points.map(({ undo }): unknown => undo.toJSON());
    return { editor: this.#id, place, text: this.#text.toString(), unsaved };
  }

  async #exchange(): Promise<{ selection: Selection; exists: boolean }> {
    const { run } = this.#host;
    if (!this.#open) return { ...(await run('sync_draft', {})), exists: true };
    const { place, revision } = this.#open;
    const [keys, sent] = [this.#unsent, this.#unsaved.points];
    const request = {
      ...this.#describe(place),
      since: { revision, keys: keys.toJSON() as unknown },
    };
    this.#unsent = ChangeSet.empty(this.#text.length);
    const { selection, buffer } = await run('sync_draft', { request }).catch((thrown: unknown) => {
      this.#unsent = keys.compose(this.#unsent);
      throw thrown;
    });
    if (buffer) this.#receive(buffer);
    if (sent.length > 0) this.#flushing ??= this.#flush(this.#open.revision.buffer, sent, !buffer);
    return { selection, exists: buffer !== null };
  }

  #receive(reply: SyncReply): void {
    const { ours, theirs } = interleaveChanges(this.#unsent, ChangeSet.fromJSON(reply.changes));
    this.#open = reply;
    this.#unsent = ours;
    this.#unsaved.map(theirs);
    this.#text = theirs.apply(this.#text);
    if (!theirs.empty && !this.#isStopped) this.#surface.apply(theirs);
    if (reply.rescued) {
      const { filename } = reply.place;
      this.#surface.notify(
        `The version of ${filename} that you were typing in was removed. Your text is kept as a new one.`,
      );
    }
    this.#publish();
  }

  async #flush(buffer: string, sent: Checkpoints['points'], isGone: boolean): Promise<void> {
    try {
      const { saved } = await this.#host.run('flush_draft', { buffer });
      if (saved || isGone)
        this.#unsaved.points = this.#unsaved.points.filter((it) => !sent.includes(it));
      this.failure.set(null);
      if (this.#unsaved.points.length > 0) void this.sync();
    } catch (thrown) {
      this.failure.set(Failure.from(thrown));
    }
    this.#flushing = null;
  }

  #load(place: Place) {
    return this.#host.run('sync_draft', {
      request: { editor: this.#id, place, text: '', unsaved: [] },
    });
  }

  async #switchTo(place: Place | null): Promise<void> {
    const before = this.#text;
    const buffer = place && (await this.#load(place)).buffer;
    // A key that came meanwhile belongs to the text that is on screen.
    this.#isDue = true;
    if (this.#text !== before || this.#isStopped) return;
    this.following.noteOpened();
    if (place && !buffer) return;

    const left = this.#open?.revision.buffer;
    this.#text = buffer
      ? ChangeSet.fromJSON(buffer.changes).apply(Text.empty)
      : toText(this.unfiled);
    this.#open = buffer;
    this.#unsent = buffer ? ChangeSet.empty(this.#text.length) : diffTexts('', this.unfiled);
    this.#unsaved.points = [];
    this.#surface.open(this.#text.toString(), left, buffer?.revision.buffer);
    this.failure.set(buffer?.damage ? Failure.fromData(buffer.damage) : null);
    this.#publish();
  }

  /** Starts a patch from the empty slot. The view goes on as that patch's, with its cursor. */
  async #fileTyping(): Promise<void> {
    const code = this.#text.toString();
    this.#unsent = ChangeSet.empty(code.length);
    if (!code.trim()) return;
    const { buffer } = await this.#load(await createPatchFromTyping(this.#host, code));
    if (!buffer) return;
    const [typed, stored] = [this.#text, ChangeSet.fromJSON(buffer.changes).apply(Text.empty)];
    this.#open = buffer;
    this.#unsent = diffTexts(stored.toString(), typed.toString());
    this.#unsaved.points = [{ undo: this.#unsent.invert(stored) }];
    this.unfiled = '';
    this.#publish();
  }

  #publish(): void {
    const { place = null, stored = '', overlappedBy = null } = this.#open ?? {};
    const text = asStored(this.#text.toString(), stored);
    if (!place) this.unfiled = text;
    const [before, now] = [this.shown.get(), { place, stored, text, overlappedBy }];
    const isSamePlace = JSON.stringify(place) === JSON.stringify(before.place);
    if (isSamePlace && text === before.text && overlappedBy === before.overlappedBy) return;
    this.shown.set(isSamePlace ? { ...now, place: before.place } : now);
  }
}
