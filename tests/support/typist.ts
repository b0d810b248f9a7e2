import { ChangeSet, Text } from '@codemirror/state';
import { EditorClient, type EditorHost } from '../../app/ui/editor/client';
import { toText } from '../../app/workspace/merge';

/** A person at an editor with no page: a text, a cursor, and the real client behind them. */
export class Typist {
  readonly client: EditorClient;
  readonly notices: string[] = [];
  readonly stop: () => void;
  cursor = 0;
  #text = Text.empty;

  constructor(host: EditorHost, start?: Parameters<EditorClient['start']>[0]) {
    this.client = new EditorClient(host, {
      open: (text) => void ([this.#text, this.cursor] = [toText(text), 0]),
      apply: (changes) => this.#apply(changes, -1),
      notify: (message) => void this.notices.push(message),
    });
    this.stop = this.client.start(start);
  }

  get text(): string {
    return this.#text.toString();
  }

  get filename(): string | undefined {
    return this.client.shown.get().place?.filename;
  }

  /** Puts the cursor after the first occurrence of a text. */
  goAfter(text: string): this {
    if (!this.text.includes(text)) throw new Error(`${text} is not in:\n${this.text}`);
    this.cursor = this.text.indexOf(text) + text.length;
    return this;
  }

  /** Presses each key at the cursor. `\b` is Backspace. */
  type(keys: string): Promise<void> {
    for (const key of keys) {
      const { cursor } = this;
      const change =
        key === '\b' ? { from: cursor - 1, to: cursor } : { from: cursor, insert: key };
      const changes = ChangeSet.of(change, this.#text.length);
      this.#apply(changes, 1);
      this.client.type(changes);
    }
    return this.client.sync();
  }

  #apply(changes: ChangeSet, side: -1 | 1): void {
    this.#text = changes.apply(this.#text);
    this.cursor = changes.mapPos(this.cursor, side);
  }
}
