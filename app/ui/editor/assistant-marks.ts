import {
  RangeSet,
  StateEffect,
  StateField,
  type ChangeSet,
  type Extension,
  type Text,
} from '@codemirror/state';
import { Decoration, EditorView, gutterLineClass, GutterMarker } from '@codemirror/view';
import { diffTexts, toText, withPlainLineEnds } from '../../workspace/merge';
import { parentOf } from '../../workspace/sessions';
import type { Version } from '../../workspace/state';
import type { Studio } from '../studio';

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

/** Where each line that `changes` make or alter starts. A removal counts for the line that follows. */
export function changedLineStarts(changes: ChangeSet, after: Text): number[] {
  const starts = new Set<number>();
  changes.iterChangedRanges((_fromA, _toA, from, to) => {
    const isNewLine = to > from && after.sliceString(from, from + 1) === '\n' && to > from + 1;
    const first = after.lineAt(isNewLine ? from + 1 : from).number;
    const last = after.lineAt(Math.max(from, to - 1)).number;
    for (let line = first; line <= last; line++) starts.add(after.line(line).from);
  });
  return [...starts];
}

/** The text of a version that an assistant made, and the lines in it that are the assistant's. */
export async function findAssistantLines(
  { store, texts }: Studio,
  version: Version | undefined,
): Promise<{ text: string; starts: number[] } | null> {
  const base = version?.author.kind === 'assistant' && parentOf(store.workspace, version);
  if (!base) return null;
  const before = withPlainLineEnds(await texts.get(base.sha1));
  const text = withPlainLineEnds(await texts.get(version.sha1));
  return { text, starts: changedLineStarts(diffTexts(before, text), toText(text)) };
}

/** Marks those lines wherever typing has moved them since; null clears the marks. */
export function markLines(view: EditorView, lines: { text: string; starts: number[] } | null) {
  const typing = lines && diffTexts(lines.text, view.state.doc.toString());
  const starts = typing ? lines.starts.map((start) => typing.mapPos(start, 1)) : [];
  view.dispatch({ effects: setMarks.of(starts) });
}
