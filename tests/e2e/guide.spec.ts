import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/setup.js';
import { expect, test } from '../support/fixtures';
import { followPage, readBlocks } from '../support/guide';

const guide = join(root, 'docs/guide');

for (const name of readdirSync(guide).filter((file) => file.endsWith('.md'))) {
  const page = readFileSync(join(guide, name), 'utf8');
  if (!page.includes('```')) continue;
  test(`${name} goes as it says`, async ({ sandbox }) => {
    const blocks = readBlocks(page);
    expect(page.match(/```/g), 'Each block names its language.').toHaveLength(2 * blocks.length);
    await followPage(blocks, sandbox);
  });
}
