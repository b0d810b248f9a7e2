import { expect, test } from 'vitest';
import { findReferences } from '../../../shared/engine/compiler/syntax/references';
import { applyEdits, changedLines } from '../../../app/workspace/text';
import { openApp } from '../../support/app';
import { compileService } from '../../support/faust';

const lines = (a, b) => `a = ${a};\n\nb = ${b};\n\nprocess = a, b;`;
const setB = (to) => ({ edits: [{ find: 'b = 2', replace: `b = ${to}` }] });

async function withPatch(services = {}) {
  const app = await openApp(services);
  const { sha1, filename } = await app.call('submit', { code: lines(1, 2) });
  const shown = () => app.call('get_view_content', { view: 'dsp' });
  const type = (text) => app.person('set_draft', { sha1, filename, text });
  const texts = async () =>
    Promise.all(
      (await app.call('list_sessions', {})).sessions.map((session) => app.texts.get(session.sha1)),
    );
  return { ...app, sha1, shown, type, texts };
}

/** A compiler that does something once, in the middle of compiling a given text. */
function interrupted(code, interruption) {
  let done = false;
  const compile = async (source, options) => {
    if (source.code === code && !done) {
      done = true;
      await interruption();
    }
    return compileService.compile(source, options);
  };
  return { compiler: { ...compileService, compile } };
}

test('edits apply in order and literally, and keep Windows line ends', () => {
  expect(
    applyEdits('a b', [
      { find: 'a', replace: '$&c' },
      { find: 'c b', replace: 'd' },
    ]),
  ).toBe('$&d');
  expect(applyEdits('a\r\nb\r\nc', [{ find: 'a\nb', replace: 'x\ny' }])).toBe('x\r\ny\r\nc');
  expect(() => applyEdits('aa\na', [{ find: 'a', replace: '' }])).toThrow('more than once');
  expect(() => applyEdits('a', [{ find: 'b', replace: '' }])).toThrow(
    'edits[0].find "b" is not in the code',
  );
});

test('changed lines and named files are read from the text', () => {
  expect(changedLines('a\nb\nc\nd', 'a\nB\nC\nd')).toBe('lines 2–3');
  expect(changedLines('a\nb\nc', 'a\nc')).toBe('line 2');
  const code =
    'import("a.lib"); // import("no.lib");\nx = library ( "http://b.lib" ); /* component("no.dsp") */ y = component("c.dsp");';
  expect(findReferences(code).files).toEqual(['a.lib', 'http://b.lib', 'c.dsp']);
});

test('a refused edit changes nothing, and leaves the draft a draft', async () => {
  const { call, store, type, shown, sha1 } = await withPatch();
  await type(lines(5, 2));
  const before = store.get();
  await expect(call('edit_code', { edits: [{ find: 'nope', replace: '' }] })).rejects.toMatchObject(
    { code: 'not_found' },
  );
  expect((await call('edit_code', setB(''))).persisted).toBe(false);
  expect(store.get()).toBe(before);
  expect(await shown()).toMatchObject({ sha1, content: lines(1, 2), draft: lines(5, 2) });
});

test('an edit of a text that is no longer current is a conflict', async () => {
  const { call, sha1 } = await withPatch();
  const second = await call('edit_code', { ...setB(3), sha1 });
  await expect(call('edit_code', { ...setB(4), sha1 })).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringContaining(second.sha1),
  });
});

test('an edit of a text that the person has undone is a conflict too', async () => {
  const { call, person, sha1 } = await withPatch();
  const undone = await call('submit', { code: lines(7, 2) });
  await person('undo', {});
  await expect(call('edit_code', { ...setB(4), sha1: undone.sha1 })).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringContaining(sha1),
  });
});

test('edits sent at once each build on the one before', async () => {
  const { call, shown } = await withPatch();
  const names = ['c', 'd', 'e', 'f'];
  await Promise.all(
    names.map((name) =>
      call('edit_code', { edits: [{ find: 'process', replace: `${name} = 0; process` }] }),
    ),
  );
  expect((await shown()).content).toContain('c = 0; d = 0; e = 0; f = 0; process');
});

test("an assistant's edit builds on a draft that compiles, and undo returns to that draft", async () => {
  const { call, type, shown } = await withPatch();
  await type(lines(5, 2));
  expect((await call('edit_code', setB(3))).keptDraft).toMatchObject({ builtOn: true });
  expect(await shown()).toMatchObject({ content: lines(5, 3), draft: undefined });
  expect((await call('get_history', { limit: 2 })).steps).toMatchObject([
    { label: 'edited sketch.dsp, line 3', actor: 'Test client' },
    { label: 'typed in sketch.dsp', actor: 'person' },
  ]);
  await call('undo', {});
  expect((await shown()).content).toBe(lines(5, 2));
});

test('a draft that does not compile is kept, and stays in the editor over the edit', async () => {
  const { call, type, shown, texts } = await withPatch();
  await type(lines('5 +', 2));
  expect((await call('edit_code', setB(3))).keptDraft).toMatchObject({
    builtOn: false,
    note: expect.stringContaining('still in their editor, together with'),
  });
  expect(await shown()).toMatchObject({ content: lines(1, 3), draft: lines('5 +', 3) });
  expect(await texts()).toEqual([lines(1, 3), lines('5 +', 2), lines(1, 2)]);
});

test('a submit that rewrites what was typed leaves the typing a draft, and says so', async () => {
  const { call, type, shown, texts } = await withPatch();
  await type(lines(5, 2));
  const { warnings } = await call('submit', { code: 'process = 0;' });
  expect(warnings).toEqual([expect.stringContaining('uncommitted changes to the same code')]);
  expect(await shown()).toMatchObject({ content: 'process = 0;', draft: lines(5, 2) });
  expect(await texts()).toEqual(['process = 0;', lines(5, 2), lines(1, 2)]);
});

test('a draft that is set while an edit compiles is merged, or stays where they overlap', async () => {
  const apart = await withPatch(interrupted(lines(1, 3), () => apart.type(lines(7, 2))));
  await apart.call('edit_code', setB(3));
  expect(await apart.shown()).toMatchObject({ content: lines(1, 3), draft: lines(7, 3) });

  const clash = await withPatch(interrupted(lines(1, 3), () => clash.type(lines(1, 8))));
  await clash.call('edit_code', setB(3));
  expect(await clash.shown()).toMatchObject({ content: lines(1, 3), draft: lines(1, 8) });
});

test('the person may go on typing while their own commit compiles', async () => {
  const app = await withPatch(interrupted(lines(5, 2), () => app.type(lines(55, 2))));
  await app.type(lines(5, 2));
  await app.person('submit', { code: lines(5, 2) });
  expect(await app.shown()).toMatchObject({ content: lines(5, 2), draft: lines(55, 2) });
  expect(await app.texts()).toHaveLength(2);
});

test('an undo while an edit compiles refuses the edit', async () => {
  const app = await withPatch(interrupted(lines(1, 3), () => app.person('undo', {})));
  await expect(app.call('edit_code', setB(3))).rejects.toMatchObject({ code: 'conflict' });
  expect(await app.texts()).toEqual([]);
});

test('a call that is cancelled while it compiles changes nothing', async () => {
  const cancel = new AbortController();
  const app = await withPatch(interrupted(lines(1, 3), () => cancel.abort()));
  await expect(app.call('edit_code', setB(3), { signal: cancel.signal })).rejects.toMatchObject({
    code: 'cancelled',
  });
  expect(await app.texts()).toEqual([lines(1, 2)]);
});

test('undo keeps a draft, even of the file that it removes, and redo still works', async () => {
  const { call, type, texts } = await withPatch();
  await type(lines(5, 2));
  await call('undo', {});
  expect(await texts()).toEqual([lines(5, 2)]);
  await call('redo', {});
  expect(await texts()).toEqual([lines(5, 2), lines(1, 2)]);
});
