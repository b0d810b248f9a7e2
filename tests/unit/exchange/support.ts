import { Failure } from '../../../shared/contract/errors';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { changeSettings } from '../../../app/workspace/edits';
import { person } from '../../../app/workspace/state';
import { openApp } from '../../support/app';

export const tinyWav = (level) => encodeWav([new Float32Array(480).fill(level)], 48_000, 'float32');

/** The commands, on a bridge's disk that is a map from absolute paths to bytes. */
export async function openWithDisk(paths = new Map()) {
  const missing = (path) => Promise.reject(new Failure('not_found', `Nothing at ${path}.`, ''));
  const files = {
    read: async (path) =>
      paths.has(path) ? new Uint8Array(Buffer.from(paths.get(path))) : missing(path),
    write: async (path, bytes) => void paths.set(path, bytes),
    remove: async (path) => void paths.delete(path),
    async list(path) {
      if (paths.has(path)) return null;
      const folder = path.replace(/\/?$/, '/');
      const entries = new Map();
      for (const [other, content] of paths) {
        if (!other.startsWith(folder)) continue;
        const [name, ...below] = other.slice(folder.length).split('/');
        const kind = below.length > 0 ? 'folder' : 'file';
        entries.set(name, { name, kind, size: content.length, link: false });
      }
      return entries.size > 0 ? [...entries.values()] : missing(path);
    },
    hold: () => () => undefined,
  };
  const app = await openApp();
  const call = (name, args = {}) => app.call(name, args, { files });
  return {
    ...app,
    call,
    paths,
    text: async (filename) => (await call('get_view_content', { view: 'dsp', filename })).content,
    set: (filename, settings) =>
      app.store.commit((workspace) =>
        changeSettings(workspace, filename, () => settings, { actor: person, at: 1, label: 'set' }),
      ),
  };
}
