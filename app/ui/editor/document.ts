import { historyField, isolateHistory } from '@codemirror/commands';
import {
  Annotation,
  EditorSelection,
  EditorState,
  Transaction,
  type ChangeSet,
  type Extension,
  type StateEffect,
} from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import { LRUCache } from 'lru-cache';
import { diffTexts, withPlainLineEnds } from '../../workspace/merge';
import { notify } from '../kit/toasts';
import { EditorClient, type EditorHost } from './client';
import { startWithUnsavedKeys } from './unsaved';

/** Marks a change that came from the workspace, and so is not typing. */
const fromWorkspace = Annotation.define<true>();
const keptFields = { history: historyField };

/** A cursor stays before what is inserted at its place, unless that is whole lines above its own. */
function mapCursorsPastNewLines(selection: EditorSelection, changes: ChangeSet) {
  const insertedAt = new Set<number>();
  changes.iterChanges((from, to, _fromB, _toB, inserted) => {
    const isLines =
      inserted.lines > 1 && inserted.line(1).length > 0 && !inserted.line(inserted.lines).length;
    if (from === to && isLines) insertedAt.add(from);
  });
  if (!selection.ranges.some(({ head }) => insertedAt.has(head))) return undefined;
  const ranges = selection.ranges.map((range) =>
    range.map(changes, insertedAt.has(range.head) ? 1 : -1),
  );
  return EditorSelection.create(ranges, selection.mainIndex);
}

/** Joins a CodeMirror view to the workspace. Each text keeps its own cursor and undo history. */
export class EditorDocument {
  readonly view = new EditorView({ extensions: EditorView.editable.of(false) });
  readonly client: EditorClient;
  readonly #host: EditorHost;
  readonly #extensions: () => Extension;
  /** The state and scroll position of each buffer that was left. */
  readonly #left = new LRUCache<string, { state: unknown; scroll: StateEffect<unknown> }>({
    max: 64,
  });

  constructor(host: EditorHost, extensions: () => Extension) {
    this.#host = host;
    this.#extensions = () => [
      extensions(),
      EditorView.updateListener.of((update) => this.#onUpdate(update)),
    ];
    this.client = new EditorClient(host, {
      open: (...opened) => this.#open(...opened),
      apply: (changes) => this.#apply(changes),
      notify,
    });
  }

  /** Keeps in step with the workspace until the result is called. */
  start(): () => void {
    const stop = startWithUnsavedKeys(this.client, this.#host);
    const listening = new AbortController();
    const { signal } = listening;
    const stopTypingIf = (hasTurnedAway: boolean) => {
      if (hasTurnedAway) this.client.following.stopTyping();
    };
    const isOutside = ({ target }: Event) => !this.view.dom.contains(target as Node);
    const isShortcut = (event: KeyboardEvent) =>
      !event.defaultPrevented &&
      (event.altKey || event.ctrlKey || event.metaKey) &&
      event.key.startsWith('Page');
    document.addEventListener('pointerdown', (event) => stopTypingIf(isOutside(event)), {
      signal,
      capture: true,
    });
    document.addEventListener(
      'keydown',
      (event) => stopTypingIf(isOutside(event) || isShortcut(event)),
      { signal },
    );
    return () => {
      listening.abort();
      stop();
      this.view.destroy();
    };
  }

  /** Goes back to the version's text, as an edit that the editor's own undo takes back. */
  discard(): void {
    const stored = withPlainLineEnds(this.client.shown.get().stored);
    this.view.dispatch({
      changes: diffTexts(this.view.state.doc.toString(), stored),
      annotations: isolateHistory.of('full'),
    });
    this.client.following.stopTyping();
  }

  #onUpdate({ transactions, focusChanged, view }: ViewUpdate): void {
    const { client } = this;
    for (const transaction of transactions) {
      if (transaction.annotation(fromWorkspace)) continue;
      if (transaction.docChanged) client.type(transaction.changes);
      else if (transaction.isUserEvent('select')) client.following.noteCursorMove();
    }
    if (focusChanged && view.hasFocus) client.following.noteCursorMove();
  }

  #apply(changes: ChangeSet): void {
    this.view.dispatch({
      changes,
      selection: mapCursorsPastNewLines(this.view.state.selection, changes),
      annotations: [fromWorkspace.of(true), Transaction.addToHistory.of(false)],
      filter: false,
    });
  }

  #open(text: string, left: string | undefined, entered: string | undefined): void {
    const { view } = this;
    if (left)
      this.#left.set(left, { state: view.state.toJSON(keptFields), scroll: view.scrollSnapshot() });
    const kept = entered === undefined ? undefined : this.#left.get(entered);
    const extensions = this.#extensions();
    view.setState(
      kept
        ? EditorState.fromJSON(kept.state, { extensions }, keptFields)
        : EditorState.create({ doc: text, extensions }),
    );
    view.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0) });
    if (kept) this.#apply(diffTexts(view.state.doc.toString(), text));
  }
}
