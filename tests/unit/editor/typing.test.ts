import { afterEach, expect, test, vi } from 'vitest';
import { openApp } from '../../support/app';
import { compileService } from '../../support/faust';
import { Typist } from '../../support/typist';

const code = 'pitch = 440;\nlevel = 0.2;\nprocess = pitch * level;';
const replace = (find, replace) => ({ filename: 'duet.dsp', edits: [{ find, replace }] });

/** A person with duet.dsp in their editor. `whileCompiling` acts once, in the next compile of a text. */
async function sitDown(text = code) {
  let interruption;
  const compile = async (source, options) => {
    const due = interruption && source.code.includes(interruption.text) && interruption;
    if (due) interruption = null;
    if (due) await due.act();
    return compileService.compile(source, options);
  };
  const app = await openApp({ compiler: { ...compileService, compile } });
  await app.call('submit', { filename: 'duet.dsp', code: text });
  const typist = new Typist({ ...app, run: app.person });
  await typist.client.sync();
  const call = async (name, args = {}) => {
    const reply = await app.call(name, args);
    await typist.client.sync();
    return reply as never as Record<string, never>;
  };
  const read = (args = {}) =>
    app.call('get_view_content', { view: 'dsp', filename: 'duet.dsp', ...args });
  const whileCompiling = (text, act) => (interruption = { text, act });
  return { app, typist, client: typist.client, call, read, whileCompiling };
}

afterEach(() => vi.useRealTimers());

test.each([
  ['the line above', 'pitch = 440', 'pitch = 220'],
  ['the start of the same line', 'level =', 'spare = 1; level ='],
  ['the number just before the cursor', '0.2', '0.35'],
  ['a new line below', '\nprocess', '\nspare = 1;\nprocess'],
])('keys before, during and after an edit of %s all stay', async (_name, find, to) => {
  for (const opening of [' // al', ' half = 1 / ']) {
    const { typist, call, whileCompiling } = await sitDown();
    await typist.goAfter('0.2;').type(opening);
    whileCompiling(to, () => typist.type('pha br'));
    const reply = await call('edit_code', replace(find, to));
    await typist.type('avo');
    expect(typist.text).toBe(code.replace('0.2;', `0.2;${opening}pha bravo`).replace(find, to));
    expect(reply).toMatchObject({ keptDraft: { builtOn: opening === ' // al' }, warnings: [] });
  }
});

test('a true overlap leaves the typing on screen, keeps the edit, and tells both sides', async () => {
  const { typist, client, call, read, whileCompiling } = await sitDown();
  whileCompiling('220', () => typist.goAfter('44').type('\b\b88'));
  const { warnings } = await call('edit_code', replace('440', '220'));
  expect(warnings).toEqual([expect.stringContaining('still shows their own text')]);
  expect(typist.text).toBe(code.replace('440', '880'));
  expect(client.shown.get().overlappedBy).toBe('Test client');

  const next = await call('edit_code', replace('0.2', '0.3'));
  expect(next.keptDraft, 'the edit is not silently dropped by the next').toMatchObject({
    builtOn: false,
  });
  expect(await read()).toMatchObject({
    content: code.replace('440', '220').replace('0.2', '0.3'),
    draft: code.replace('440', '880').replace('0.2', '0.3'),
  });
  await client.commit();
  await client.sync();
  expect(client.shown.get().overlappedBy).toBeNull();
  expect(await read()).toMatchObject({ content: typist.text, draft: undefined });
});

test.each([
  ['a number that the edit replaces', '440', '0', '440', '220'],
  ['a comment that the edit removes', '// ', 'x', ' // ', ''],
])('keys that continue %s overlap it', async (_name, after, keys, find, to) => {
  const { typist, call, whileCompiling } = await sitDown(`${code} // `);
  whileCompiling('process', () => typist.goAfter(after).type(keys));
  expect((await call('edit_code', replace(find, to))).warnings).toHaveLength(1);
  expect(typist.text).toBe(`${code} // `.replace(after, after + keys));
});

test('a whole text that was read some keys ago neither removes nor doubles them', async () => {
  const { typist, call, read } = await sitDown();
  await typist.goAfter('0.2;').type(' // alpha');
  const { draft } = await read();
  await typist.type(' bravo');
  await call('submit', { filename: 'duet.dsp', code: draft!.replace('440', '330') });
  await typist.type(' charlie');
  await call('edit_code', replace('330', '550'));
  await call('submit', { filename: 'duet.dsp', code: code.replace('440', '660') });
  await typist.type(' delta');
  const typed = code.replace('0.2;', '0.2; // alpha bravo charlie delta');
  expect(typist.text).toBe(typed.replace('440', '660'));
  await call('undo');
  expect(typist.text).toBe(typed.replace('440', '550'));
});

test('once the person has paused, a whole text may remove what an edit built on', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { typist, call } = await sitDown();
  await typist.goAfter('0.2;').type(' // mine');
  await call('edit_code', replace('440', '220'));
  vi.advanceTimersByTime(60_000);
  await call('submit', { filename: 'duet.dsp', code });
  expect(typist.text).toBe(code);
});

test('undo takes back the edit alone, and kept typing becomes a draft again', async () => {
  const { typist, call, read } = await sitDown();
  await typist.goAfter('0.2;').type(' // al');
  await call('edit_code', replace('440', '220'));
  await typist.type('pha');
  const typed = code.replace('0.2;', '0.2; // alpha');
  for (const step of ['undo', 'undo']) {
    await call(step);
    expect(typist.text).toBe(typed);
  }
  expect(await read()).toMatchObject({ content: code, draft: typed });
  await call('redo');
  await call('redo');
  expect(typist.text).toBe(typed.replace('440', '220'));
});

test('a commit that waits behind an edit includes that edit', async () => {
  const { typist, client, call, read, whileCompiling } = await sitDown();
  let committed;
  whileCompiling('220', async () => {
    await typist.goAfter('0.2;').type(' // mine');
    committed = client.commit();
  });
  await call('edit_code', replace('440', '220'));
  await committed;
  expect((await read()).content).toBe(code.replace('440', '220').replace('0.2;', '0.2; // mine'));
});

test('the editor follows an assistant only while the person is not at work in it', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { app, typist, client, call, read } = await sitDown();
  const submitBass = (n) => call('submit', { filename: 'bass.dsp', code: `process = ${n};` });
  await submitBass(1);
  expect(typist.filename).toBe('bass.dsp');
  await call('set_session', { sha1: (await read()).sha1 });

  await typist.goAfter('0.2;').type(' // al');
  await submitBass(2);
  await typist.type('pha');
  vi.advanceTimersByTime(60_000);
  await submitBass(3);
  expect(typist.text, 'a draft holds it').toContain('0.2; // alpha');
  expect((await call('get_session')).filename).toBe('bass.dsp');
  expect(client.following.elsewhere.get()).toMatchObject({
    session: { filename: 'bass.dsp' },
    by: { actor: { name: 'Test client' } },
  });

  vi.advanceTimersByTime(1000);
  await app.person('set_session', { sha1: (await call('get_session')).sha1 });
  await client.sync();
  expect(typist.text, "the person's own choice moves it").toBe('process = 3;');
  expect(client.following.elsewhere.get()).toBeNull();
});

test('typing goes on in its own text when its file is renamed, turned back or deleted', async () => {
  const { typist, client, call, read } = await sitDown();
  const { sha1: first } = await read();
  await call('edit_code', replace('440', '220'));
  await typist.goAfter('0.2;').type(' // a');
  await call('set_session', { filename: 'duet.dsp', sha1: first });
  await typist.type('b');
  await call('rename_file', { filename: 'duet.dsp', to: 'solo.dsp' });
  await typist.type('c');
  await client.commit();
  const typed = code.replace('440', '220').replace('0.2;', '0.2; // abc');
  expect((await read({ filename: 'solo.dsp' })).content).toBe(typed);

  await typist.type('d');
  await call('delete_file', { filename: 'solo.dsp' });
  await typist.type('e');
  expect((await read({ filename: 'solo.dsp' })).content).toBe(typed.replace('abc', 'abcde'));
  expect(typist.notices).toEqual([expect.stringContaining('was removed')]);
});

test('a file with Windows line ends keeps them through typing and an edit', async () => {
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const { typist, call, read } = await sitDown(crlf(code));
  await typist.goAfter('0.2;').type('\nhalf = ');
  await call('edit_code', replace('440;', '220;\nspare = 1;'));
  const edited = code.replace('440;', '220;\nspare = 1;');
  expect(await read()).toMatchObject({
    content: crlf(edited),
    draft: crlf(edited.replace('0.2;', '0.2;\nhalf = ')),
  });
});

test('a full disk is reported, and the keys are stored once there is room', async () => {
  const { app, typist, client } = await sitDown();
  app.disk.drafts.full = true;
  await typist.goAfter('0.2;').type(' // a');
  await vi.waitFor(() => expect(client.failure.get()?.code).toBe('storage_full'));
  app.disk.drafts.full = false;
  await typist.type('b');
  await vi.waitFor(() => expect([client.failure.get(), client.unsaved]).toEqual([null, null]));
  const reopened = await openApp({ disk: app.disk });
  expect([...reopened.drafts.get().values()]).toMatchObject([{ text: typist.text }]);
});
