import { ensureSyntaxTree } from '@codemirror/language';
import { EditorState, Text } from '@codemirror/state';
import { expect, test } from 'vitest';
import { changedLineStarts } from '../../../app/ui/editor/assistant-marks';
import { faust } from '../../../app/ui/editor/language';
import { nameAt } from '../../../app/ui/editor/names';
import { underlineDiagnostic } from '../../../app/ui/editor/problems';
import { diffTexts } from '../../../app/workspace/merge';

const textOf = (text: string) => Text.of(text.split('\n'));
const stateOf = (doc: string) => EditorState.create({ doc, extensions: faust });

function tokensOf(doc: string): Record<string, string> {
  const tokens = {};
  ensureSyntaxTree(stateOf(doc), doc.length, 10_000)!.iterate({
    enter: ({ name, from, to }) => void (tokens[doc.slice(from, to)] = name),
  });
  return tokens;
}

test('highlighting tells definitions, library names, strings and comments apart', () => {
  const code = `/* a\n"b */ echo(x) = x' <: de.delay(1e3, .5) with { inner = button("// c"); }; // d`;
  expect(tokensOf(code)).toMatchObject({
    '"b */': 'comment',
    echo: 'variableName.definition',
    inner: 'variableName.definition',
    x: 'variableName',
    '<:': 'controlOperator',
    'de.delay': 'variableName.standard',
    '1e3': 'number',
    '.5': 'number',
    with: 'keyword',
    '"// c"': 'string',
    '// d': 'comment',
  });
});

test('the name at an offset ends with the part that is pointed at, and is never prose', () => {
  const state = stateOf('x = os.osc(1e3); // os.osc');
  const names = [4, 6, 7, 10, 13, 24].map((offset) => nameAt(state, offset)?.text);
  expect(names).toEqual(['os', 'os', 'os.osc', 'os.osc', undefined, undefined]);
});

test.each([
  ['a\nb\nc', 'a\nB\nnew\nc', ['B', 'new']],
  ['a\nb', 'a\nb\nc', ['c']],
  ['a\nb\nc', 'a\nc', ['c']],
  ['a\nb', 'new\na\nb', ['new']],
])('the lines of an edit from %j to %j are marked', (before, after, marked) => {
  const doc = textOf(after);
  const starts = changedLineStarts(diffTexts(before, after), doc);
  expect(starts.map((start) => doc.lineAt(start).text)).toEqual(marked);
});

test("a library's error stands on the line that imports it", () => {
  const doc = textOf('a = 1;\n  import("my.lib");');
  const error = { file: 'my.lib', line: 9, message: 'undefined symbol : a', hint: '' };
  expect(underlineDiagnostic(doc, 'x.dsp', error)).toMatchObject({
    from: 9,
    to: doc.length,
    message: 'my.lib, line 9: undefined symbol : a',
  });
});
