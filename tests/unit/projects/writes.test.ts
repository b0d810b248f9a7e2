import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { hashBytes } from '../../../bridge/projects/scan';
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

test.skipIf(process.platform === 'win32')(
  'a save that starts between the check and the swap stands',
  async () => {
    const path = join(tempFolder(), 'a.dsp');
    fs.writeFileSync(path, old);
    const rename = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      rename.mockRestore();
      syncBuiltinESMExports();
      const editor = fs.openSync(path, 'w');
      fs.renameSync(from, to);
      setImmediate(() => (fs.writeSync(editor, 'saved'), fs.closeSync(editor)));
    });
    syncBuiltinESMExports();
    await expect(replaceFile([path], ours, hashBytes(old))).rejects.toMatchObject(conflict);
    expect(fs.readFileSync(path, 'utf8')).toBe('saved');
  },
);
