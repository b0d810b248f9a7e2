import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ZodError } from 'zod';
import { readHeader } from '../../../shared/engine/audio-files/formats';
import { cleanSource } from '../../../shared/engine/compiler/syntax/clean';
import { diagnose } from '../../../shared/engine/compiler/diagnostics/diagnose';
import { Imports } from '../../../shared/engine/compiler/imports';
import { readModule } from '../../../shared/engine/compiler/library/module';
import { tokenize } from '../../../shared/engine/compiler/syntax/lexer';
import { parseMidi, parseSoundNames, parseStyle } from '../../../shared/engine/player/metadata';
import { findReferences, replaceNames } from '../../../shared/engine/compiler/syntax/references';
import { mergeTexts } from '../../../app/workspace/merge';
import { limits } from '../../../shared/contract/limits';
import {
  decodeFrame,
  encodeFrame,
  fromGuest,
  fromTab,
  toTab,
} from '../../../shared/contract/protocol';

const seeded = { seed: 1, numRuns: 500 };
const textOf = (...scraps) =>
  fc.array(fc.constantFrom(...scraps), { size: 'medium' }).map((parts) => parts.join(''));

const faustLike = textOf(
  ...'(){}[];,=:"\'\\.`/ \n\r\0a1é„“😀',
  ...['//', '/*', '*/', '<mdoc>', 'with', 'process', 'import(', 'soundfile(', '[url:', '"a.lib"'],
  ...['//---`a`', '// #### Test\n', '```', 'environment', 'declare ', '1e', '\ud800'],
);

/** The diagnostic for a message, as if the compiler had given it for this code. */
function diagnosisOf(message, code = 'a = "b";\nprocess = a;') {
  const source = { filename: 'a.dsp', code, files: {} };
  return diagnose({
    error: { kind: 'rejected', message },
    source,
    entry: 'process',
    imports: new Imports(source),
    standard: () => undefined,
    faust: { compile: async () => message },
    rerun: async () => ({ kind: 'rejected', message }),
    mayRerun: false,
  });
}

describe('random input', () => {
  test('tokens lie in order, where and on the line that they say', () => {
    const property = fc.property(faustLike, (code) => {
      let end = 0;
      for (const { text, start, line } of tokenize(code)) {
        const [place, before] = [code.slice(start, start + text.length), code.slice(0, start)];
        expect([start >= end, place, before.split('\n').length]).toEqual([true, text, line]);
        end = start + text.length;
      }
    });
    fc.assert(property, seeded);
  });

  test('any text is read as a library, and keeps its lines when it is cleaned', () => {
    const property = fc.property(faustLike, (code) => {
      const clean = cleanSource(code);
      expect(clean.split('\n').length).toBe(code.replaceAll('\0', '').split(/\r\n?|\n/).length);
      for (const { name, line } of readModule('a.lib', clean).entries) {
        expect(clean.split('\n')[line - 1]).toContain(name);
      }
    });
    fc.assert(property, seeded);
  });

  test('a rename changes the imports that the scanner finds, and nothing else', () => {
    const code = fc.tuple(faustLike, faustLike).map((parts) => parts.join('\nimport("a.lib");'));
    const rename = ({ kind, name }) => (kind === 'source' && name === 'a.lib' ? 'z.lib' : name);
    const property = fc.property(code, (code) => {
      const renamed = replaceNames(code, rename);
      expect(renamed.replaceAll('z.lib', 'a.lib')).toBe(code);
      expect(findReferences(renamed).files).not.toContain('a.lib');
      expect(findReferences(renamed).sounds).toEqual(findReferences(code).sounds);
    });
    fc.assert(property, seeded);
  });

  test('any message of the compiler gives a short diagnostic, with a hint', async () => {
    const message = textOf(
      ...['dsp:2 : ERROR : ', 'ERROR : ', '[file dsp : 1] : ', '????:-1 : ERROR : ', '\n', "'"],
      ...['syntax error', ', unexpected ', ', expecting ', '$end', 'EXTRA', 'constructor', ' or '],
      ...['undefined symbol : ', 'unable to open file ', 'sequential composition', 'a', '(', '7'],
      ...['Here  A = ', 'while B = ', ';\nhas ', ' input', " path 'b' is already used", '% by 0'],
      'x'.repeat(3000),
    );
    const property = fc.asyncProperty(message, faustLike, async (message, code) => {
      const { errors, diagnostics } = await diagnosisOf(message, code);
      expect(errors.length).toBeLessThanOrEqual(limits.compilerMessageChars);
      expect(diagnostics).toMatchObject([
        { file: 'a.dsp', hint: expect.stringMatching(/\.|\?|;/) },
      ]);
      expect(diagnostics[0].line).toBeGreaterThan(0);
      expect(errors).not.toMatch(/native code|NaN|\[object/);
    });
    await fc.assert(property, seeded);
  });

  test('a frame gives back its message and its bytes, zeros and all', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a"\\\0\n😀', '\ud800') });
    const property = fc.property(text, fc.uint8Array({ max: 2 }), (path, bytes) => {
      const message = { type: 'write', id: 1, call: 2, path };
      expect(decodeFrame(fromTab, encodeFrame(message, bytes))).toEqual({ message, bytes });
    });
    fc.assert(property, seeded);
  });

  test('a mangled frame is refused, or is a message of the protocol', () => {
    const request = { type: 'req', id: 1, op: 'submit', args: { code: '' }, client: 'a' };
    const frames = [request, { type: 'resp', id: 1 }].map((it) =>
      encodeFrame(it, new Uint8Array(2)),
    );
    const changes = fc.array(fc.tuple(fc.nat(70), fc.nat(255)), { maxLength: 3 });
    const schemas = fc.constantFrom(fromTab, toTab, fromGuest);
    const property = fc.property(
      fc.constantFrom(...frames),
      changes,
      schemas,
      (whole, all, schema) => {
        const frame = whole.slice();
        for (const [at, byte] of all) frame[at % frame.length] = byte;
        let decoded;
        try {
          decoded = decodeFrame(schema, frame);
        } catch (thrown) {
          expect([SyntaxError, ZodError].some((kind) => thrown instanceof kind)).toBe(true);
          return;
        }
        expect(decoded.bytes.length).toBeLessThanOrEqual(2);
      },
    );
    fc.assert(property, seeded);
    const endless = new TextEncoder().encode('{"type":"cancel","id":1}!');
    expect(() => decodeFrame(toTab, endless)).toThrow(SyntaxError);
  });
});

/** A text of 512 KiB: a start, a part that repeats with `#` counting, and an end. */
function flood(start, part, end = '') {
  const count = (512 * 1024) / part.replaceAll('#', '12345').length;
  const parts = Array.from({ length: count }, (_, n) => part.replaceAll('#', n));
  return start + parts.join('') + end;
}

const bytesOf = (text) => new Uint8Array(Buffer.from(text, 'latin1'));
const wiring = 'ERROR : sequential composition A:B\n';

/** Each reader, with what would make it go back over its input again and again. */
const floods = [
  [
    'the import scanner',
    findReferences,
    [
      ['', 'import('],
      ['import', ' '],
      ['', '/*'],
      ['"', '[url:', '"'],
      ['"[url:', "'", ']"'],
    ],
  ],
  [
    'the tokenizer',
    tokenize,
    [
      ['', '/* '],
      ['', '<mdoc>'],
      ['"', '1'],
      ['', '\n'],
    ],
  ],
  [
    'the cleaner',
    cleanSource,
    [
      ['', '„'],
      ['', '“a\n'],
    ],
  ],
  [
    'the library reader',
    (code) => readModule('a.lib', code),
    [
      ['', 'a#=1;'],
      ['', 'declare a;a#=1;\n'],
      ['', '//-`a#[N]`\nb#=1;\n'],
      ['//-`a`\n//#### Test\n//', '`', '\na=1;'],
      ['//-`a`\n//* ', '`a` ', '\na=1;'],
      ['//-`a[N]`\na', '1', '=1;'],
    ],
  ],
  [
    'widget metadata',
    (text) => [parseStyle, parseMidi, parseSoundNames].map((it) => it(text)),
    [
      ['menu{', "'"],
      ["{'", 'a'],
      ['ctrl', ' '],
    ],
  ],
  [
    'compiler messages',
    diagnosisOf,
    [
      ['', 'outside of '],
      ['', "path '"],
      ['', 'must be a '],
      ['', 'a:1'],
      ['ERROR : [file ', ' : 1'],
      [`${wiring}Here `, ' '],
      [`${wiring}Here `, ' = '],
      [wiring, 'Here A = x\n'],
      [`${wiring}Here A = x;\nhas `, '1'],
    ],
  ],
  [
    'the search for a label',
    (code) => diagnosisOf("path 'a' is already used", code),
    [['"', '[', '"']],
  ],
  [
    'the search for a name',
    (code) => diagnosisOf('undefined symbol : b', code),
    [['process = ', 'aaaa.', 'b;']],
  ],
  [
    'the merge of a draft',
    (code) => mergeTexts(`a${code}b`, code, `c${code}d`),
    [
      ['', '0.00,\n'],
      ['', '0\n#\n'],
    ],
  ],
  [
    'WAV chunks',
    (text) => expect(() => readHeader('a', bytesOf(text))).toThrow('format is missing'),
    [['RIFF\0\0\0\0WAVE', 'junk\0\0\0\0']],
  ],
  ['ID3 tags', (text) => readHeader('a', bytesOf(text)), [['', 'ID3\0\0\0\0\0\0\0']]],
];

// Each takes a fraction of a second, or else minutes. The watchdog can stop even a regular expression.
describe.each(floods)('%s', (_, read, inputs) => {
  test.each(inputs)('comes to the end of %j, then %j again and again', async (...parts) => {
    const text = flood(...parts);
    const reading = async () => runInNewContext('read(text)', { read, text }, { timeout: 30_000 });
    await expect(reading().then(() => 'ended')).resolves.toBe('ended');
  });
});
