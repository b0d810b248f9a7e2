import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');
const pages = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));

const read = (path) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');
const anchors = (path) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(['README.md', 'NOTICE.md', ...pages])('the links of %s lead somewhere', (page) => {
  const from = join(root, page);
  const links = [...read(from).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, name, anchor]) => {
    const path = name ? join(dirname(from), name) : from;
    return !existsSync(path) || (anchor && !anchors(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
