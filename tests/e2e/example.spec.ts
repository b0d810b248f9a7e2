import { readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures';

test('the worked example goes as its page says', async ({ assistant: { call } }) => {
  const page = readFileSync(new URL('../../docs/guide/example.md', import.meta.url), 'utf8');
  const blocks = [...page.matchAll(/^```(\w+) ?(\w*)\n([^]*?)^```/gm)];
  expect(blocks.filter(([, , name]) => name === 'reply')).toHaveLength(7);

  let code, reply;
  for (const [, language, name, text] of blocks) {
    if (language === 'faust') code = text;
    else if (name === 'reply') expect.soft(reply).toMatchObject(JSON.parse(text));
    else reply = await call(name, { ...JSON.parse(text), ...(name === 'submit' && { code }) });
  }
});
