import { syntaxTree } from '@codemirror/language';
import type { EditorState } from '@codemirror/state';
import type { FaustSymbol } from '../../../shared/engine/compiler/library/service';

/** What the library service knows, for the file that a view holds. */
export interface SymbolLookup {
  complete(state: EditorState, offset: number, qualifier: string): Promise<FaustSymbol[]>;
  resolve(state: EditorState, offset: number, name: string): Promise<FaustSymbol | null>;
}

/** A name as it is written, with its qualifiers: `gain`, `os` or `os.osc`. */
export interface Name {
  text: string;
  from: number;
  to: number;
}

/** Whether the text on that side of an offset is a comment or a string. */
export const isCommentOrString = (state: EditorState, offset: number, side: -1 | 1): boolean =>
  /comment|string/.test(syntaxTree(state).resolveInner(offset, side).name);

/** The name that touches an offset, up to the end of the part that the offset is in. */
export function nameAt(state: EditorState, offset: number): Name | null {
  const line = state.doc.lineAt(offset);
  const column = offset - line.from;
  for (const { 0: whole, index } of line.text.matchAll(/\b_*[A-Za-z]\w*(\._*[A-Za-z]\w*)*/g)) {
    if (column < index || column > index + whole.length) continue;
    const from = line.from + index;
    const end = whole.indexOf('.', column - index);
    const text = end < 0 ? whole : whole.slice(0, end);
    return isCommentOrString(state, from, 1) ? null : { text, from, to: from + text.length };
  }
  return null;
}
