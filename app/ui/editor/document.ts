import { historyField, isolateHistory } from '@codemirror/commands';
import {
  Annotation,
  EditorState,
  Transaction,
  type Extension,
  type StateEffect,
} from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import { Cell } from '../../../shared/contract/cell';
import { Failure } from '../../../shared/contract/errors';
import { activeSession } from '../../workspace/sessions';
import type { Version } from '../../workspace/state';
import type { Studio } from '../studio';
import { asStored, changesBetween, withPlainLineEnds } from './text';
import { createPatchFromTyping, keepUnfiled, unfiledText } from './unfiled';

/** What the editor has before it. */
export interface ShownText {
  /** Undefined in the empty slot. */
  version: Version | undefined;
  /** The version's own text. */
  stored: string;
  /** That text, or the draft over it. */
  text: string;
}

/** Marks a change that came from the workspace, and so is not typing. */
const fromWorkspace = Annotation.define<true>();
const keptFields = { history: historyField };

/** Keeps a CodeMirror view equal to the active session's draft or text, and its typing a draft. */
export class EditorDocument {
  readonly view = new EditorView();
  readonly shown = new Cell<ShownText>({ version: undefined, stored: '', text: '' });
  /** Why the text could not be read or the typing not be stored. */
  readonly failure = new Cell<Failure | null>(null);
  readonly #studio: Studio;
  readonly #extensions: () => Extension;
  /** The cursor, undo history and scroll position of each file that was left. */
  readonly #left = new Map<string, { state: unknown; scroll: StateEffect<unknown> }>();
  #filing: Promise<void> | null = null;
  #damaged: string | null = null;

  constructor(studio: Studio, extensions: () => Extension) {
    this.#studio = studio;
    this.#extensions = () => [
      extensions(),
      EditorView.updateListener.of((update) => this.#onUpdate(update)),
    ];
  }

  /** Follows the workspace until the result is called. */
  start(): () => void {
    const { store, drafts } = this.#studio;
    const stops = [store, drafts].map((watched) => watched.subscribe(() => this.#follow()));
    this.view.setState(EditorState.create({ doc: unfiledText(), extensions: this.#extensions() }));
    if (unfiledText()) this.#keepTyping();
    this.#follow();
    return () => {
      for (const stop of stops) stop();
      this.view.destroy();
    };
  }

  /** Makes the draft a version. Code that does not compile is refused, and stays a draft. */
  async commit(): Promise<void> {
    await this.#filing;
    const { version, text } = this.shown.get();
    if (!version) return;
    // `submit` takes no empty text, and the compiler has the better words for one.
    const code = text || '\n';
    const { persisted } = await this.#studio.run('submit', { filename: version.filename, code });
    if (persisted) return;
    throw new Failure(
      'compile_error',
      'The code does not compile, so it stays a draft.',
      'The error is shown under the code.',
    );
  }

  /** Goes back to the version's text, as an edit that the editor's own undo takes back. */
  discard(): void {
    const stored = withPlainLineEnds(this.shown.get().stored);
    this.view.dispatch({
      changes: changesBetween(this.view.state.doc.toString(), stored),
      annotations: isolateHistory.of('full'),
    });
  }

  #onUpdate({ transactions }: ViewUpdate): void {
    if (transactions.some((tr) => tr.docChanged && !tr.annotation(fromWorkspace)))
      this.#keepTyping();
  }

  #keepTyping(): void {
    const { version, stored } = this.shown.get();
    const typed = () => this.view.state.doc.toString();
    if (version) {
      const { filename, sha1 } = version;
      const text = asStored(typed(), stored);
      const draft = text === stored ? null : text;
      void this.#report(this.#studio.run('set_draft', { filename, sha1, text: draft }));
      return;
    }
    if (!this.#filing && typed().trim()) {
      this.#filing = this.#report(createPatchFromTyping(this.#studio, typed)).then(() => {
        this.#filing = null;
        // The view goes on as the new patch's, with its cursor and its undo history.
        this.#follow(!this.failure.get());
      });
    }
    this.shown.set({ version, stored, text: typed() });
    keepUnfiled(typed());
  }

  #report(work: Promise<unknown>): Promise<void> {
    return work.then(
      () => this.failure.set(null),
      (thrown: unknown) => this.failure.set(Failure.from(thrown)),
    );
  }

  #follow(keepView = false): void {
    if (this.#filing) return;
    const version = activeSession(this.#studio.store.workspace);
    const stored = version ? this.#storedText(version) : '';
    if (stored === undefined) return;
    const text = version ? (this.#studio.drafts.textOf(version) ?? stored) : unfiledText();
    const before = this.shown.get();
    if (version === before.version && text === before.text) return;

    const [from, to] = [before.version?.filename ?? '', version?.filename ?? ''];
    const plain = withPlainLineEnds(text);
    if (from !== to && !keepView) this.#turnTo(from, to, plain);
    const held = this.view.state.doc.toString();
    if (held !== plain) {
      this.view.dispatch({
        changes: changesBetween(held, plain),
        annotations: [fromWorkspace.of(true), Transaction.addToHistory.of(false)],
      });
    }
    this.shown.set({ version, stored, text });
  }

  /** Undefined while the text is being read. A damaged one shows as empty, with the reason. */
  #storedText({ sha1 }: Version): string | undefined {
    const { texts } = this.#studio;
    if (sha1 === this.#damaged) return '';
    if (this.#damaged) this.failure.set(null);
    this.#damaged = null;
    const { version, stored } = this.shown.get();
    const text = texts.peek(sha1) ?? (version?.sha1 === sha1 ? stored : undefined);
    if (text !== undefined) return text;
    texts.get(sha1).then(
      () => this.#follow(),
      (thrown: unknown) => {
        this.#damaged = sha1;
        this.failure.set(Failure.from(thrown));
        this.#follow();
      },
    );
    return undefined;
  }

  #turnTo(from: string, to: string, doc: string): void {
    const { view } = this;
    const state: unknown = view.state.toJSON(keptFields);
    if (from) this.#left.set(from, { state, scroll: view.scrollSnapshot() });
    const left = this.#left.get(to);
    const extensions = this.#extensions();
    view.setState(
      left
        ? EditorState.fromJSON(left.state, { extensions }, keptFields)
        : EditorState.create({ doc, extensions }),
    );
    view.dispatch({ effects: left?.scroll ?? EditorView.scrollIntoView(0) });
  }
}
