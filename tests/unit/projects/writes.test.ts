import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { KnownFiles } from '../../../bridge/projects/known-files';
import { hashBytes, listProject } from '../../../bridge/projects/scan';
import { createFile, moveFile, removeFile, replaceFile } from '../../../bridge/projects/writes';
import { tempFolder } from '../bridge/support';

const [old, ours] = [Buffer.from('old'), Buffer.from('ours')];
const conflict = { code: 'conflict' };

test('no change touches a file that is not as expected', async () => {
  const dir = tempFolder();
  const [a, b] = ['a.dsp', 'b.dsp'].map((name) => join(dir, name));
  fs.writeFileSync(a, 'saved');
  fs.writeFileSync(b, old);
  await expect(replaceFile([a], ours, hashBytes(old))).rejects.toMatchObject(conflict);
  await expect(createFile(a, ours)).rejects.toMatchObject(conflict);
  await expect(moveFile(b, a, hashBytes(old))).rejects.toMatchObject(conflict);
  await expect(moveFile(a, join(dir, 'c.dsp'), hashBytes(old))).rejects.toMatchObject(conflict);
  expect(() => removeFile(a, hashBytes(old))).toThrow('left alone');
  expect([fs.readdirSync(dir), fs.readFileSync(a, 'utf8')]).toEqual([['a.dsp', 'b.dsp'], 'saved']);
});

test.skipIf(process.platform === 'win32').each([0, 300])(
  'a save that starts between the check and the swap, and takes %d ms, stands',
  async (ms) => {
    const path = join(tempFolder(), 'a.dsp');
    fs.writeFileSync(path, old);
    const rename = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      rename.mockRestore();
      syncBuiltinESMExports();
      const editor = fs.openSync(path, 'w');
      fs.renameSync(from, to);
      setTimeout(() => (fs.writeSync(editor, 'saved'), fs.closeSync(editor)), ms);
    });
    syncBuiltinESMExports();
    await expect(replaceFile([path], ours, hashBytes(old))).rejects.toMatchObject(conflict);
    expect(fs.readFileSync(path, 'utf8')).toBe('saved');
  },
);

test('a file that a save empties in mid-scan is still listed as it was', async () => {
  const dir = tempFolder();
  const known = new KnownFiles(dir, () => undefined);
  const list = async () => (await listProject(dir, () => true)).files;
  fs.writeFileSync(join(dir, 'a.dsp'), old);
  await known.update(await list());
  const listed = await list();
  fs.truncateSync(join(dir, 'a.dsp'));
  const [{ file }] = await known.update(listed);
  known.close();
  expect(file).toMatchObject({ hash: hashBytes(old), isBeingSaved: true });
});
