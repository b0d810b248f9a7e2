import { RangeSet, StateEffect, StateField, type Extension } from '@codemirror/state';
import { Decoration, EditorView, gutterLineClass, GutterMarker } from '@codemirror/view';
import { parentOf } from '../../workspace/sessions';
import type { Version, Workspace } from '../../workspace/state';
import type { Studio } from '../studio';
import { changedLineStarts, changesBetween, withPlainLineEnds } from './text';

const setMarks = StateEffect.define<number[]>();
const lineMark = Decoration.line({ class: 'by-assistant' });
const gutterMark = new (class extends GutterMarker {
  override elementClass = 'by-assistant';
})();

/** The start of each marked line, in order. */
const markedLines = StateField.define<number[]>({
  create: () => [],
  update(starts, tr) {
    const set = tr.effects.findLast((effect) => effect.is(setMarks))?.value;
    if (!set && !tr.docChanged) return starts;
    const moved = set ?? starts.map((start) => tr.changes.mapPos(start, 1));
    return [...new Set(moved.map((offset) => tr.newDoc.lineAt(offset).from))];
  },
});

/** Colours the lines that `markLines` names, in the code and in the gutter. */
export const assistantMarks: Extension = [
  markedLines,
  EditorView.decorations.from(markedLines, (starts) =>
    Decoration.set(starts.map((start) => lineMark.range(start))),
  ),
  gutterLineClass.from(markedLines, (starts) =>
    RangeSet.of(starts.map((start) => gutterMark.range(start))),
  ),
];

/** The version that an edit started from. Typing that was kept but not built on is passed over. */
function findEditBase(workspace: Workspace, edited: Version): Version | undefined {
  const parent = parentOf(workspace, edited);
  return parent?.kept && !parent.compiles ? parentOf(workspace, parent) : parent;
}

/** The text of a version that an assistant made, and the lines in it that are the assistant's. */
export async function findAssistantLines(
  { store, texts }: Studio,
  version: Version | undefined,
): Promise<{ text: string; starts: number[] } | null> {
  const base = version?.author.kind === 'assistant' && findEditBase(store.workspace, version);
  if (!base) return null;
  const before = withPlainLineEnds(await texts.get(base.sha1));
  const text = withPlainLineEnds(await texts.get(version.sha1));
  return { text, starts: changedLineStarts(before, text) };
}

/** Marks those lines wherever typing has moved them since; null clears the marks. */
export function markLines(view: EditorView, lines: { text: string; starts: number[] } | null) {
  const typing = lines && changesBetween(lines.text, view.state.doc.toString());
  const starts = typing ? lines.starts.map((start) => typing.mapPos(start, 1)) : [];
  view.dispatch({ effects: setMarks.of(starts) });
}
