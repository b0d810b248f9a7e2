import { ChangeSet } from '@codemirror/state';
import { LRUCache } from 'lru-cache';
import { Failure, type FailureData } from '../../shared/contract/errors';
import { rewind, TextBuffer, type Rewound } from './buffer';
import type { Drafts } from './drafts';
import { diffTexts, findNearest, interleaveChanges, toText, withPlainLineEnds } from './merge';
import { currentVersion, findVersion } from './sessions';
import { sessionKey, type Session, type Workspace } from './state';
import type { Store } from './store';
import { withKeptTyping } from './versions';

/** What the typing is stored in. */
export interface TypingStorage {
  store: Store;
  drafts: Drafts;
  texts: { get(sha1: string): Promise<string>; put(text: string): Promise<string> };
}

/** The text that an editor is in. While it is its file's current one, it follows that file's edits. */
export interface Place extends Session {
  isCurrent: boolean;
}

/** A state of a buffer. It means nothing to a tab that takes the workspace over. */
interface Revision {
  buffer: string;
  number: number;
}

/** An editor's report. Change sets are in their JSON form. Sending it again does no harm. */
export interface SyncRequest {
  editor: string;
  /** The editor has closed. This holds all its keys, so a report that it overtook is ignored. */
  isLast?: true;
  place: Place;
  /** What the editor shows, with all its keys. Empty to open a text. */
  text: string;
  /** The editor's checkpoints before keys that it does not know to be stored, oldest first. */
  unsaved: unknown[];
  /** The revision that the editor has caught up with, and its keys since. */
  since?: { revision: Revision; keys: unknown };
}

/** How a buffer stands, once it has an editor's keys. */
export interface SyncReply {
  place: Place;
  revision: Revision;
  /** They turn the request's `text` into the buffer's. */
  changes: unknown;
  /** The version's own text. */
  stored: string;
  overlappedBy: string | null;
  /** The version had been removed, so the editor's text was kept as a new one. */
  rescued: boolean;
  /** Why the version's text could not be read. It then counts as empty. */
  damage: FailureData | undefined;
}

const buffersKept = 64;

/** The open texts, with which any number of editors keep in step. Their keys become drafts. */
export class Buffers {
  readonly #storage: TypingStorage;
  readonly #open = new LRUCache<string, TextBuffer>({ max: buffersKept });
  readonly #closedEditors = new Set<string>();
  readonly #damage = new Map<string, FailureData>();

  constructor(storage: TypingStorage) {
    this.#storage = storage;
    let before = storage.store.workspace;
    storage.store.subscribe(({ workspace }) => {
      if (workspace.versions !== before.versions) this.#followRenames(before, workspace);
      before = workspace;
    });
  }

  /** The files that have a buffer. */
  get filenames(): string[] {
    return [...this.#open.values()].map(({ session }) => session.filename);
  }

  /** The buffer that stands on a session, if one is open, with its draft as it is stored now. */
  find(session: Session): TextBuffer | undefined {
    const key = sessionKey(session);
    const buffer = this.#open.find((it) => sessionKey(it.session) === key);
    if (buffer) this.refresh(buffer);
    return buffer;
  }

  /** As `find`, but opens one where there is none. */
  async open({ filename, sha1 }: Session): Promise<TextBuffer> {
    const stored = await this.#storage.texts.get(sha1).catch((thrown: unknown) => {
      this.#damage.set(sha1, Failure.from(thrown).toJSON());
      return '';
    });
    const buffer = this.find({ filename, sha1 }) ?? new TextBuffer({ filename, sha1 }, stored);
    this.#open.set(buffer.id, buffer);
    this.refresh(buffer);
    return buffer;
  }

  /** Forgets a buffer. Its editors find their place again by their text. */
  close(buffer: TextBuffer): void {
    this.#open.delete(buffer.id);
  }

  /** Takes up a draft that was set without the buffer. */
  refresh(buffer: TextBuffer): void {
    const draft = this.#storage.drafts.textOf(buffer.session) ?? null;
    if (draft === buffer.draft) return;
    buffer.type(diffTexts(buffer.text.toString(), withPlainLineEnds(draft ?? buffer.stored)));
  }

  /** Adds an editor's keys to its buffer. Null where its version is gone and it has typed nothing. */
  async sync(request: SyncRequest): Promise<SyncReply | null> {
    const { editor, isLast, since, unsaved } = request;
    if (isLast) this.#closedEditors.add(editor);
    else if (this.#closedEditors.has(editor)) return null;
    const known = since && this.#open.get(since.revision.buffer);
    if (known) {
      const keys = ChangeSet.fromJSON(since.keys);
      if (!this.#exists(known.session)) return keys.empty ? null : this.#rescue(request);
      this.refresh(known);
      const missed = known.changesSince(since.revision.number);
      if (missed) return this.#accept(known, keys, missed);
    }
    const session = known?.session ?? this.#locate(request.place);
    if (!session) return unsaved.length === 0 ? null : this.#rescue(request);
    const buffer = await this.open(session);
    // An edit may have moved the file on while its text was read.
    const now = known?.session ?? this.#locate(request.place);
    const isStill = now && sessionKey(now) === sessionKey(buffer.session);
    return isStill ? this.#recover(buffer, request) : this.sync(request);
  }

  /** Resolves once a buffer's draft is stored. False for a buffer that is not open here. */
  async flush(id: string): Promise<boolean> {
    const { drafts } = this.#storage;
    const session = this.#open.get(id)?.session;
    if (session) await drafts.set(session, drafts.textOf(session) ?? null);
    return session !== undefined;
  }

  #exists(session: Session): boolean {
    return findVersion(this.#storage.store.workspace, session) !== undefined;
  }

  #locate({ isCurrent, ...session }: Place): Session | undefined {
    const { workspace } = this.#storage.store;
    return isCurrent
      ? currentVersion(workspace, session.filename)
      : findVersion(workspace, session);
  }

  #accept(buffer: TextBuffer, keys: ChangeSet, missed: ChangeSet): SyncReply {
    const { store, drafts } = this.#storage;
    const { ours, theirs } = interleaveChanges(keys, missed);
    buffer.type(ours);
    // `flush` writes it again, and reports a full disk.
    if (!ours.empty) drafts.set(buffer.session, buffer.draft).catch(() => undefined);
    const { session, stored, overlappedBy } = buffer;
    const isCurrent = currentVersion(store.workspace, session.filename)?.sha1 === session.sha1;
    return {
      place: { ...session, isCurrent },
      revision: { buffer: buffer.id, number: buffer.revision },
      changes: theirs.toJSON(),
      stored,
      overlappedBy,
      rescued: false,
      damage: this.#damage.get(session.sha1),
    };
  }

  /** Without a revision, the buffer's text shows how many of the editor's keys had arrived. */
  #recover(buffer: TextBuffer, request: SyncRequest): SyncReply {
    const [text, held] = [toText(request.text), buffer.text.toString()];
    const undos = [
      ...request.unsaved.map((it) => ChangeSet.fromJSON(it)),
      ChangeSet.empty(text.length),
    ];
    const arrived = findNearest(undos.map((undo) => rewind(text, undo)) as [Rewound], held);
    return this.#accept(buffer, arrived.typed, diffTexts(arrived.text, held));
  }

  async #rescue(request: SyncRequest): Promise<SyncReply> {
    const { store, texts } = this.#storage;
    const typed = { filename: request.place.filename, sha1: await texts.put(request.text) };
    await store.commit((workspace) => withKeptTyping(workspace, typed, request.place));
    const buffer = await this.open(typed);
    return { ...this.#recover(buffer, request), rescued: true };
  }

  #followRenames(before: Workspace, after: Workspace): void {
    for (const buffer of this.#open.values()) {
      const old = !findVersion(after, buffer.session) && findVersion(before, buffer.session);
      if (!old) continue;
      const renamed = [...after.versions.values()].find(
        ({ sha1, createdAt }) => sha1 === old.sha1 && createdAt === old.createdAt,
      );
      if (renamed) buffer.session = { filename: renamed.filename, sha1: renamed.sha1 };
    }
  }
}
