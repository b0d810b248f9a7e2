import { ChangeSet } from '@codemirror/state';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  asStored,
  diffTexts,
  findNearest,
  interleaveChanges,
  mergeTexts,
  toText,
} from '../../../app/workspace/merge';

const unit = fc.constantFrom('a', 'bc', '0.5', ' ', '\n', ';', '🎹');
const text = fc.string({ unit, maxLength: 30 });
const apply = (changes, to) => changes.apply(toText(to)).toString();

test('a diff gives exactly the new text, and splits no character', () => {
  fc.assert(
    fc.property(text, text, (from, to) => {
      const changes = diffTexts(from, to);
      expect(apply(changes, from)).toBe(to);
      changes.iterChanges((start, end, _from, _to, inserted) => {
        expect(`${from.slice(start, end)}|${inserted}`.isWellFormed()).toBe(true);
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a cursor between two changes keeps its place', () => {
  const [from, to] = ['a = 1; middle = 2; z = 3;', 'a = 1000; middle = 2; z = 4;'];
  expect(diffTexts(from, to).mapPos(from.indexOf('ddle'))).toBe(to.indexOf('ddle'));
});

test('two changes give one text in either order, with all that each inserted', () => {
  const edits = fc.array(fc.tuple(fc.nat(12), fc.nat(2), fc.constantFrom('', '#', '#\n', '\n#')));
  const base = 'abcd\nefgh\nijkl';
  const changesOf = (list) =>
    ChangeSet.of(
      list.map(([from, length, insert]) => ({ from, to: from + length, insert })),
      base.length,
    );
  const marks = (changed) => changed.split('#').length - 1;
  fc.assert(
    fc.property(edits, edits, (a, b) => {
      const [first, second] = [changesOf(a.slice(0, 3)), changesOf(b.slice(0, 3))];
      const { ours, theirs } = interleaveChanges(first, second);
      const merged = apply(first.compose(theirs), base);
      expect(apply(second.compose(ours), base)).toBe(merged);
      expect(marks(merged)).toBe(marks(apply(first, base)) + marks(apply(second, base)));
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test.each([
  ['neighbouring lines', 'a = 1;\nb = 2;', 'a = 5;\nb = 2;', 'a = 1;\nb = 6;', 'a = 5;\nb = 6;'],
  ['one line', 'x = f(1, 2);', 'x = f(1, 2); // hi', 'y = f(3, 2);', 'y = f(3, 2); // hi'],
  ['the same change', 'a = 1; b = 2;', 'a = 5; b = 2;', 'a = 5; b = 3;', 'a = 5; b = 3;'],
  ['a new line and a longer one', 'a;', 'a;\nb;', 'a; // c', 'a; // c\nb;'],
  ['a line above and a word before', 'a;\nb;', 'a;\n// b;', 'a;\nc;\nb;', 'a;\nc;\n// b;'],
  [
    'a new last line that ends alike',
    'a = 0;',
    'a = 0; // x',
    'a = 0;\nb = 0;',
    'a = 0; // x\nb = 0;',
  ],
  [
    'beside lines that look alike',
    'a = 0; // one\nb = 0;\nz',
    'a = 0; // one two\nb = 0;\nz',
    'c = 0; a = 0; // one\nz',
    'c = 0; a = 0; // one two\nz',
  ],
  ['new line ends', 'a\nb\nc', 'a\nb\nC', 'A\r\nb\r\nc', 'A\r\nb\r\nC'],
  ['two digits of a number', 'f = 440;', 'f = 441;', 'f = 240;', null],
  ['both halves of a fraction', 'g = 0.5;', 'g = 1.5;', 'g = 0.7;', null],
  ['a line that the other removes', 'a;\nb;\nc;', 'a;\nb; // x\nc;', 'a;\nc;', null],
])('merging %s', (_name, base, ours, theirs, merged) => {
  expect(mergeTexts(ours, base, theirs)).toBe(merged);
  expect(mergeTexts(theirs, base, ours)).toBe(merged);
});

test('changes at both ends of a long, repetitive text merge', () => {
  const middle = '0.5, 0.25,\n'.repeat(100_000);
  expect(mergeTexts(`A\n${middle}z`, `a\n${middle}z`, `a\n${middle}Z`)).toBe(`A\n${middle}Z`);
  const changes = diffTexts(`a\n${middle}z`, `A\n${middle}Z`);
  expect(changes.touchesRange(5, middle.length)).toBe(false);
});

test('the nearest text is found by characters, also inside a word', () => {
  const candidates = ['x = al', 'x = alp', 'x = alph'].map((text) => ({ text }));
  expect(findNearest(candidates as never, 'y = alp')).toBe(candidates[1]);
});

test('typing keeps the line ends of its file, and an untouched mixed file stays as it is', () => {
  expect(asStored('a\nb\nc', 'a\r\nb')).toBe('a\r\nb\r\nc');
  expect(asStored('a\nb\nc', 'a\r\nb\nc')).toBe('a\r\nb\nc');
});
