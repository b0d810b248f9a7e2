import { ensureSyntaxTree } from '@codemirror/language';
import { EditorState, Text } from '@codemirror/state';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faust } from '../../../app/ui/editor/language';
import { nameAt } from '../../../app/ui/editor/names';
import { underlineDiagnostic } from '../../../app/ui/editor/problems';
import { asStored, changedLineStarts, changesBetween } from '../../../app/ui/editor/text';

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

test('an outside change gives exactly the new text', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'bc', ' ', '\n', ';', '🎹'), maxLength: 40 });
  fc.assert(
    fc.property(text, text, (from, to) => {
      expect(changesBetween(from, to).apply(textOf(from)).toString()).toBe(to);
      for (const start of changedLineStarts(from, to))
        expect(start === 0 || to[start - 1] === '\n').toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a cursor between two outside changes keeps its place', () => {
  const [from, to] = ['a = 1;\nmiddle = 2;\nz = 3;', 'a = 1000;\nmiddle = 2;\nz = 4;'];
  expect(changesBetween(from, to).mapPos(from.indexOf('ddle'))).toBe(to.indexOf('ddle'));
});

test('typing keeps the line ends of its file, and an untouched mixed file stays as it is', () => {
  expect(asStored('a\nb\nc', 'a\r\nb')).toBe('a\r\nb\r\nc');
  expect(asStored('a\nb\nc', 'a\r\nb\nc')).toBe('a\r\nb\nc');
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
