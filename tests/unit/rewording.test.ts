import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAst } from 'vite';
import { expect, test } from 'vitest';
import { reword, rewordings } from '../../shared/contract/rewording';
import { tools } from '../../shared/contract/tools';

const root = join(import.meta.dirname, '../..');

/** Every string of a syntax tree, with `…` for what a template puts in. */
function* listStrings(node) {
  if (typeof node !== 'object' || node === null) return;
  if (node.type === 'Literal' && typeof node.value === 'string') yield node.value;
  if (node.type === 'TemplateLiteral') yield node.quasis.map(({ value }) => value.cooked).join('…');
  for (const child of Object.values(node)) yield* listStrings(child);
}

const phrases = ['app', 'shared/engine', 'shared/contract/errors.ts']
  .flatMap((path) =>
    path.endsWith('.ts')
      ? [path]
      : readdirSync(join(root, path), { recursive: true }).map((name) => `${path}/${name}`),
  )
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /(?<!\.d)\.ts$/.test(file))
  .flatMap((file) =>
    [...listStrings(parseAst(readFileSync(join(root, file), 'utf8'), { lang: 'ts' }))]
      .filter((text) => /\w \w+ /.test(text) && !text.includes('\n'))
      .map((text) => ({ file, text })),
  );

/** What answers only calls that neither the studio nor the command line makes. */
const assistantsOnly = [
  /^app\/commands\/(history|library|measure|projects|spectra|transport|views)\.ts/,
  /^app\/services\/(commit-text|compare-recording|evolve|live-patch|selection-notices)\.ts/,
  /^app\/(commands\/songs|services\/songs\/mutate)\.ts|^shared\/engine\/song\/script\.ts/,
  /^app\/workspace\/text\.ts/,
  /^shared\/engine\/(analysis\/metrics|compiler\/library\/\w+)\.ts/,
  /^evolve takes only one of|^Leave it out, or raise sampleRate|^Give it as \{"type": "…"/,
];

const toolNames = Object.keys(tools).filter((name) => name.includes('_'));
const argumentNames = Object.values(tools).flatMap(({ input }) =>
  Object.keys(input.shape).filter((name) => /[A-Z]/.test(name)),
);
const jargon = new RegExp(`\\b(${[...toolNames, ...argumentNames].join('|')})\\b|\\{"|\\bCall `);

test.each(['studio', 'terminal'] as const)(
  'nothing in the %s names a tool or an argument',
  (surface) => {
    const left = phrases
      .filter(({ file, text }) => !assistantsOnly.some((it) => it.test(file) || it.test(text)))
      .filter(({ text }) => jargon.test(reword(text, surface)));
    expect(left, 'Add its wording to shared/contract/rewording.ts').toEqual([]);
  },
);

test('every phrase that is reworded is still in the source', () => {
  const stale = Object.keys(rewordings).filter(
    (phrase) => !phrases.some(({ text }) => text.includes(phrase)),
  );
  expect(stale).toEqual([]);
});

test('what stands in a phrase is carried over as it is', () => {
  const hint = 'Add it to the workspace as a.lib, or load the patch again with $& in includePaths.';
  expect(reword(hint, 'terminal')).toBe('Add it to the workspace as a.lib, or give $& with -I.');
  expect(reword('Nothing opened its gate. Give notes if you know better.', 'studio')).toBe(
    'Nothing opened its gate. Choose a note at the top of Listen if you know better.',
  );
});
