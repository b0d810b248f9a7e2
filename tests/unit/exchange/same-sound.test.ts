import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findDependencies } from '../../../shared/engine/compiler/dependencies';
import { zip } from '../../support/zip';
import { openWithDisk, tinyWav } from './support';

// Few names in few folders, so that they clash. A library imports only those before it in the list.
const libraries = ['a.lib', 'b.lib', 'c.lib'];
const folder = fc.constantFrom('', 'src/', 'lib/');
const spelling = fc.constantFrom('', '', '', '', 'lib/', '../lib/', '../');
const places = fc.uniqueArray(folder, { minLength: 1 });
const tree = fc.record({
  patch: fc.tuple(folder, fc.constantFrom('main.dsp', 'other.dsp')).map((parts) => parts.join('')),
  places: fc.tuple(places, places, places, places),
  spellings: fc.array(spelling, { minLength: 4, maxLength: 4 }),
  includePaths: fc.subarray(['lib', 'src']),
});

/** The files of a tree. Each has a number of its own, so the patch's level tells which were read. */
function write({ patch, places, spellings }, seed) {
  const files = {};
  const next = () => 1 + seed + Object.keys(files).length * 0.37;
  const hit = () => `(0, 0 : soundfile("${next()}[url:{'${spellings[3]}hit.wav'}]", 1) : !, !, _)`;
  for (const [at, name] of libraries.entries()) {
    const below = () => (at === 0 ? hit() : `library("${spellings[at]}${libraries[at - 1]}").x`);
    for (const place of places[at]) files[place + name] = `x = sin(${next()} * ${below()});`;
  }
  for (const place of places[3]) files[`${place}hit.wav`] = tinyWav(1 / next());
  files[patch] = `process = 0.5 + library("${spellings[0]}c.lib").x / 4 + library("b.lib").x / 8;`;
  return files;
}

/** Whether each name that has folders leads to a file on the disk, as it must for Faust itself. */
function isFoundOnDisk(paths, filename, includePaths) {
  const sounds = [...paths.keys()].filter((path) => path.endsWith('.wav'));
  const projects = [{ folder: '/theirs/', includePaths: includePaths.map((path) => `${path}/`) }];
  const source = {
    filename,
    code: paths.get(filename),
    files: Object.fromEntries(paths),
    sounds,
    projects,
  };
  return findDependencies(source).links.every(
    ({ reference, resolution }) =>
      resolution.found === 'file' && !(resolution.note && reference.name.includes('/')),
  );
}

const hear = ({ call }, filename?) =>
  call('render_audio', { filename, detail: 'light', durationMs: 1 }).then(
    ({ render }) => render.peakDbFS,
    () => null,
  );

/** Ways to bring a patch from the disk, or from the workspace that has loaded it, into another. */
const ways = {
  folder: async (_sender, includePaths) => ({ path: '/theirs', includePaths }),
  async zip({ paths }, includePaths) {
    const files = [...paths].filter(([path]) => path.startsWith('/theirs/'));
    paths.set(
      '/p.zip',
      await zip(Object.fromEntries(files.map(([path, it]) => [path.slice(1), it]))),
    );
    return { path: '/p.zip', includePaths };
  },
  saved: ({ call }) => call('save', { path: '/out', durationMs: 1 }).then(() => ({ path: '/out' })),
  archive: ({ call }) =>
    call('export_workspace', { path: '/all.zip' }).then(({ path }) => ({ path })),
};

test('whatever comes in sounds as it did, and changes no patch that is here', async () => {
  const way = fc.constantFrom(...Object.keys(ways));
  const property = fc.asyncProperty(
    tree,
    tree,
    way,
    fc.boolean(),
    async (theirs, ours, way, isLoose) => {
      const paths = new Map(
        Object.entries(write(theirs, 0)).map(([name, it]) => [`/theirs/${name}`, it]),
      );
      const includePaths = theirs.includePaths.map((name) => `/theirs/${name}`);
      fc.pre(isFoundOnDisk(paths, `/theirs/${theirs.patch}`, includePaths));
      const sender = await openWithDisk(paths);
      const { filename } = await sender.call('load', {
        path: isLoose ? `/theirs/${theirs.patch}` : '/theirs',
        includePaths,
        persistOnSuccessOnly: false,
      });
      const sent = await hear(sender, filename);

      const receiver = await openWithDisk(paths);
      for (const [name, content] of Object.entries(
        write({ ...ours, patch: `${ours.patch}.dsp` }, 9),
      )) {
        if (typeof content === 'string') {
          await receiver.call('submit', {
            filename: name,
            code: content,
            persistOnSuccessOnly: false,
          });
        } else {
          await receiver.person('add_sound', { name: 'new.wav', bytes: content });
          await receiver.call('rename_file', { filename: 'new.wav', to: name });
        }
      }
      const own = await hear(receiver, `${ours.patch}.dsp`);
      const args =
        isLoose && (way === 'folder' || way === 'zip')
          ? { path: `/theirs/${theirs.patch}`, includePaths }
          : await ways[way](sender, includePaths);
      const reply = await receiver.call('load', { ...args, persistOnSuccessOnly: false });
      fc.pre(sent !== null);
      expect(await hear(receiver, reply.filename)).toBe(sent);
      if (own !== null) expect(await hear(receiver, `${ours.patch}.dsp`)).toBe(own);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 15 });
}, 60_000);
