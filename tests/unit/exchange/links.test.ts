import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ideLink, readLink } from '../../../app/exchange/formats/links';
import { writeFragment } from '../../../app/exchange/formats/share-link';
import { singleVersionFile } from '../../../app/exchange/bundle';
import { openWithDisk } from './support';

const patch = 'import("my.lib"); // 音色\nprocess = level * hslider("gain", 1, 0, 2, 0.1);';
const settings = { values: { '/dsp/gain': { value: 0.5, init: 1 } }, voices: 4 };
const packed = (json) => `http://x/#patch=1.${deflateSync(json).toString('base64url')}`;

async function shared() {
  const sender = await openWithDisk();
  await sender.call('submit', { filename: 'deep.lib', code: 'two = 2;' });
  await sender.call('submit', { filename: 'unused.lib', code: 'x = 0;' });
  await sender.call('submit', { filename: 'my.lib', code: 'import("deep.lib"); level = two;' });
  await sender.call('submit', { filename: 'tone.dsp', code: patch });
  await sender.set('tone.dsp', settings);
  return sender.call('get_share_link');
}

test('a link carries the patch, the libraries it uses, its values and voices, and no token', async () => {
  const { url, notes, sha1 } = await shared();
  expect(url).toMatch(/^http:\/\/localhost:7777\/#patch=1\.[\w-]+$/);
  expect(notes).toEqual([expect.stringContaining('opens only for someone who runs Famulus')]);
  const { call } = await openWithDisk();
  expect(
    await call('load', { link: url.replace('localhost:7777', 'elsewhere.example/app') }),
  ).toMatchObject({
    sha1,
    errors: '',
    loaded: ['tone.dsp', 'deep.lib', 'my.lib'],
    params: { '/dsp/gain': 0.5 },
    voices: 4,
  });
  expect((await call('get_history')).steps).toMatchObject([{ label: 'loaded a link to tone.dsp' }]);
});

test('a link replaces nothing: taken names move on, imports follow, and a second opening adds nothing', async () => {
  const { url } = await shared();
  const { call, text, store } = await openWithDisk();
  await call('submit', { filename: 'deep.lib', code: 'two = 3;' });
  // The same text as theirs, but it would read our deep.lib.
  await call('submit', { filename: 'my.lib', code: 'import("deep.lib"); level = two;' });
  await call('submit', { filename: 'tone.dsp', code: 'process = 0;' });

  const reply = await call('load', { link: url });
  expect(reply).toMatchObject({ filename: 'tone 2.dsp', errors: '' });
  expect(reply.warnings).toContain('deep.lib came in as deep 2.lib, since its name was taken.');
  expect(await Promise.all(['deep.lib', 'tone.dsp', 'my 2.lib', 'tone 2.dsp'].map(text))).toEqual([
    'two = 3;',
    'process = 0;',
    'import("deep 2.lib"); level = two;',
    patch.replace('my.lib', 'my 2.lib'),
  ]);
  const { versions } = store.workspace;
  await call('load', { link: url });
  expect(store.workspace.versions).toEqual(versions);
  await call('undo');
  expect(await call('list_sessions')).toMatchObject({ total: 3 });
});

test('a link says which of its libraries shadow a standard one in the patches here', async () => {
  const { call } = await openWithDisk();
  await call('submit', { code: 'process = 0;' });
  const files = [
    { filename: 'a.dsp', text: 'process = 1;' },
    { filename: 'filters.lib', text: 'x = 1;' },
    { filename: 'mine.lib', text: 'y = 1;' },
  ];
  const link = packed(JSON.stringify({ files, settings: { values: {}, voices: null } }));
  expect((await call('load', { link })).warnings).toEqual([
    expect.stringMatching(/^filters.lib stands in for/),
  ]);
});

test('a link says which sounds it leaves out, and may hold code that does not compile', async () => {
  const { call } = await openWithDisk();
  await call('submit', { code: `process = 0, 0 : soundfile("s[url:{'kick.wav'}]", 1) : !, !, _;` });
  expect((await call('get_share_link', { base: 'https://example.org/f/' })).notes).toEqual([
    expect.stringContaining('kick.wav'),
  ]);
  await call('submit', { code: 'process = ;', persistOnSuccessOnly: false });
  const other = await openWithDisk();
  expect(await other.call('load', { link: (await call('get_share_link')).url })).toMatchObject({
    persisted: true,
    errors: expect.stringContaining('syntax'),
  });
});

test('any files and values make the round trip', async () => {
  const text = fc.string({ unit: 'binary' });
  const files = fc.uniqueArray(fc.tuple(text, text), {
    minLength: 1,
    maxLength: 4,
    selector: ([name]) => name,
  });
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  const values = fc.dictionary(
    text.map((path) => `/${path}`),
    fc.record({ value: number, init: number }),
  );
  const property = fc.asyncProperty(
    files,
    values,
    fc.option(fc.nat(64)),
    async (named, values, voices) => {
      const files = named.map(([name, text]) =>
        singleVersionFile(`${name}.dsp`, text, 'from a link'),
      );
      files[0].settings = { values, voices, presets: [] };
      const bundle = { files, sounds: [], selected: files[0].filename };
      expect(await readLink(`https://any.host/path/?q=1#${await writeFragment(bundle)}`)).toEqual(
        bundle,
      );
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 100 });
});

test('a link that is cut off or altered anywhere is refused, or reads the same', async () => {
  const { url } = await shared();
  const whole = await readLink(url);
  const { call, store } = await openWithDisk();
  for (let at = url.indexOf('#'); at < url.length; at++) {
    await expect(call('load', { link: url.slice(0, at) })).rejects.toMatchObject({
      code: 'invalid_args',
      message: expect.stringContaining('Nothing was changed'),
    });
    const altered = `${url.slice(0, at)}${url[at] === 'A' ? 'B' : 'A'}${url.slice(at + 1)}`;
    // The last digit of base64, and a deflate block, may have bits to spare.
    expect(
      await readLink(altered).catch(({ code }) => (code === 'invalid_args' ? whole : code)),
    ).toEqual(whole);
  }
  expect(store.get().version).toBe(0);
  expect(await readLink(` ${url.slice(0, 60)}\n${url.slice(60)}). `)).toEqual(whole);
});

test('a link may unpack to 8 MiB and no more, and one of a later format is named as such', async () => {
  const json = JSON.stringify({
    files: [{ filename: 'a.dsp', text: '' }],
    settings: { values: {}, voices: null },
  });
  expect(await readLink(packed(json.padEnd(8 * 2 ** 20)))).toMatchObject({ selected: 'a.dsp' });
  for (const size of [8 * 2 ** 20 + 1, 2 ** 27]) {
    await expect(readLink(packed(Buffer.alloc(size, ' ')))).rejects.toMatchObject({
      code: 'too_large',
      message: expect.stringContaining('8 MiB'),
    });
  }
  await expect(readLink('http://x/#patch=3.abc')).rejects.toMatchObject({
    code: 'contract_mismatch',
  });
});

test('whatever a link holds, reading it gives a bundle or a clear refusal', async () => {
  const starts = ['#patch=1.', '#patch=', '?inline=', '?code=', '?code_string=', '#%'];
  const links = fc.oneof(
    fc
      .tuple(fc.constantFrom(...starts), fc.string({ unit: 'binary' }))
      .map((parts) => parts.join('')),
    fc.json().map(packed),
  );
  const property = fc.asyncProperty(links, async (link) => {
    const outcome = await readLink(link).then(
      () => 'read',
      (failure) => failure.hint && failure.code,
    );
    expect(['read', 'invalid_args']).toContain(outcome);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test("the Faust IDE's links open, in either alphabet and either encoding", async () => {
  const code = 'process = 1; // é >>>???~~~';
  const base64 = Buffer.from(code).toString('base64');
  expect(base64).toMatch(/\+.*\/|\/.*\+/);
  const queries = [
    `inline=${base64}`,
    `inline=${encodeURIComponent(base64)}`,
    `inline=${Buffer.from(code).toString('base64url')}&code_string=no`,
    `inline=${Buffer.from(code, 'latin1').toString('base64')}`,
    `code_string=${encodeURIComponent(code)}&code=https://example.org/no.dsp`,
  ];
  for (const query of queries) {
    const { call, text } = await openWithDisk();
    const link = `https://faustide.grame.fr/?autorun=1&voices=4&name=organ&${query}`;
    expect(await call('load', { link })).toMatchObject({ filename: 'organ.dsp', voices: 4 });
    expect(await text()).toBe(code);
  }
});

test.each([
  ['process = 1 >> 2; // ???', 0, 0],
  ['// Flûte 笛 🎹 + & % #\nprocess = 1;', 1, 1],
  ['process = _;', 6, 8],
  ['process = _;', 64, 64],
])('the Faust IDE reads %j from our link, and %i voices as %i', (code, voices, wanted) => {
  const fields = new URL(ideLink('a/organ.dsp', code, voices)).searchParams;
  expect(fields.get('code_string') ?? atob(fields.get('inline'))).toBe(code);
  expect(fields.get('voices')).toBe(String(wanted));
});

test('code at another address is not fetched for an assistant', async () => {
  const { call } = await openWithDisk();
  await expect(
    call('load', { link: 'https://faustide.grame.fr/?code=https://example.org/a.dsp' }),
  ).rejects.toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining('https://example.org/a.dsp'),
  });
});
