import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { standardLibraries as bundled } from '../../../scripts/faust-files';
import { folderOf, normalizeName } from '../../../shared/contract/filenames';
import { createMover, findDependencies } from '../../../shared/engine/compiler/dependencies';
import { gatherFiles } from '../../../shared/engine/compiler/gather';
import { createResolver } from '../../../shared/engine/compiler/resolve';
import { standardLibraries } from '../../../shared/engine/compiler/standard';
import { listSoundNames } from '../../../shared/engine/player/controls';
import { Player } from '../../../shared/engine/player/player';
import { compileService } from '../../support/faust';
import { libraryService } from '../../support/library';

const std = 'import("stdfaust.lib");\n';
const projects = [{ folder: 'p/', includePaths: ['p/inc/', 'p/inc2/'] }];
const inProject = (code, files = {}, more = {}) => ({
  filename: 'p/src/a.dsp',
  code,
  files,
  projects,
  ...more,
});
const loose = (code, files = {}, more = {}) =>
  inProject(code, files, { filename: 'a.dsp', ...more });

async function programOf(source) {
  const compiled = await compileService.compile(source);
  if (!compiled.ok) throw new Error(compiled.errors);
  return compiled.program;
}

/** The first sample of a patch with no inputs. */
async function valueOf(source) {
  const player = new Player(await programOf(source), { sampleRate: 48000, voices: 0 });
  const output = new Float32Array(1);
  player.process([], [output], 1);
  player.dispose();
  return output[0];
}

const errorOf = async (source) => (await compileService.compile(source)).diagnostics[0];

test('the list of standard libraries is that of the compiler', () => {
  expect(standardLibraries.toSorted()).toEqual(Object.keys(bundled()).sort());
});

describe('in a project', () => {
  test('each place wins over all later ones, for the compiler, the editor and exports', async () => {
    const places = ['p/lib/', 'p/src/', 'p/inc/', 'p/inc2/', 'p/far/away/', ''];
    const code = 'import("../lib/via.lib"); process = n;';
    for (const [at, place] of places.entries()) {
      const files = Object.fromEntries(
        places.map((it, n) => [`${it}x.lib`, `n = ${n};`]).slice(at),
      );
      const source = inProject(code, { ...files, 'p/lib/via.lib': 'import("x.lib");' });
      const uses = ['p/lib/via.lib', `${place}x.lib`].sort();
      expect(await valueOf(source)).toBe(at);
      expect((await programOf(source)).uses).toEqual(uses);
      expect(findDependencies(source).files.sort()).toEqual(uses);
      expect((await libraryService.resolve(source, code.length, 'n')).source.file).toBe(
        `${place}x.lib`,
      );
      expect((await programOf(source)).notes.join()).toMatch(
        at === 4 ? /p\/far\/away\/x.lib/ : /^$/,
      );
    }
  });

  test('one name means two files in two folders, and two names one file', async () => {
    const files = {
      'p/a/a.lib': 'a = library("x.lib").n; import("../both.lib");',
      'p/a/x.lib': 'n = 1;',
      'p/b "q"/b.lib': 'b = component("x.lib"); import("./../both.lib");',
      'p/b "q"/x.lib': 'process = 20;',
      'p/both.lib': 'c = 300;',
    };
    expect(
      await valueOf(inProject('import("a.lib"); import("b.lib"); process = a + b + c;', files)),
    ).toBe(321);
  });

  test('a standard library is hidden from beside the patch or an include path only', async () => {
    const pi = (path) => valueOf(inProject(`${std}process = int(ma.PI);`, { [path]: 'PI = 7;' }));
    const paths = ['p/src/maths.lib', 'p/inc2/maths.lib', 'p/far/maths.lib', 'maths.lib'];
    expect(await Promise.all(paths.map(pi))).toEqual([7, 7, 3, 3]);
    const both = `${std}process = 10 * library("../../maths.lib").PI + int(ma.PI);`;
    expect(await valueOf(inProject(both, { 'maths.lib': 'PI = 7;' }))).toBe(73);
  });

  test('each soundfile plays the sound beside the file that names it', async () => {
    const play = `play = 0, 0 : soundfile("s[url:{'1.wav'}]", 1);`;
    const files = {
      'p/kick/k.lib': `${play} bare = 0, 0 : soundfile("1.wav", 1);`,
      "p/bob's [snare]/s.lib": play,
    };
    const sounds = [
      '1.wav',
      'p/kick/1.wav',
      "p/bob's [snare]/1.wav",
      'p/src/n0.wav',
      'p/x/hat.wav',
    ];
    const code = `process = library("k.lib").play, library("s.lib").play, library("k.lib").bare,
      par(i, 1, 0, 0 : soundfile("n[url:n%i.wav]", 1)), (0, 0 : soundfile("hat.wav", 1));`;
    const program = await programOf(inProject(code, files, { sounds }));
    expect(listSoundNames(program).sort()).toEqual(sounds.slice(1).sort());
    const other = await programOf(inProject(code, files, { sounds: sounds.toSpliced(1, 1) }));
    expect(other.key).not.toBe(program.key);
  });

  test('the cache and the key follow what a name means, and not where the project lies', async () => {
    const code = 'import("x.lib"); process = n;';
    const files = { 'p/inc/x.lib': 'n = 1;', 'p/inc2/x.lib': 'n = 2;' };
    const reversed = [{ folder: 'p/', includePaths: ['p/inc2/', 'p/inc/'] }];
    expect(await valueOf(inProject(code, files))).toBe(1);
    expect(await valueOf(inProject(code, { ...files, 'p/src/x.lib': 'n = 3;' }))).toBe(3);
    expect(await valueOf(inProject(code, files, { projects: reversed }))).toBe(2);
    const moved = {
      filename: '/q/src/a.dsp',
      code,
      files: { '/q/inc/x.lib': 'n = 1;' },
      projects: [{ folder: '', includePaths: ['/q/inc/'] }],
    };
    expect((await programOf(moved)).key).toBe((await programOf(inProject(code, files))).key);
  });

  test('an error is on the line of its own file, whatever was rewritten', async () => {
    const files = {
      'p/lib/x.lib': 'import("y.lib");\nbad = wide : sin;',
      'p/lib/y.lib': 'wide = _, _;',
    };
    expect(await errorOf(inProject('import("x.lib"); process = bad;', files))).toMatchObject({
      file: 'p/lib/x.lib',
      line: 2,
    });
  });

  test('a library may import what each patch has beside it', async () => {
    const files = { 'p/a/config.lib': '', 'p/b/config.lib': '' };
    const library = inProject('import("config.lib");', files, { filename: 'p/lib/x.lib' });
    expect(await compileService.checkLibrary(library)).toEqual({ ok: true });
  });
});

test.each([
  ['inc\\wt.lib', 'inc/wt.lib'],
  ['up\\..\\inc\\wt.lib', 'inc/wt.lib'],
  ['MyCase.lib', 'mycase.lib'],
  ['caf\u00e9.lib', 'cafe\u0301.lib'],
  ['Inc\\CAFE\u0301.lib', 'inc/caf\u00e9.lib'],
])('%s finds %s where nothing else matches', async (name, path) => {
  const code = `import("${name}"); process = n;`;
  expect(await valueOf(loose(code, { [path]: 'n = 1;' }))).toBe(1);
  expect(await valueOf(inProject(code, { [`p/src/${path}`]: 'n = 2;' }))).toBe(2);
  expect(await valueOf(loose(code, { [path]: 'n = 1;', [name]: 'n = 3;' }))).toBe(3);
  const sound = loose(
    `process = 0, 0 : soundfile("s[url:{'${name}'}]", 1);`,
    {},
    { sounds: [path] },
  );
  expect(listSoundNames(await programOf(sound))).toEqual([path]);
});

test('a standard library is found in another case, but hidden only by its own name', async () => {
  expect(await valueOf(loose('import("StdFaust.lib"); process = int(ma.PI);'))).toBe(3);
  expect(await valueOf(loose(`${std}process = int(ma.PI);`, { 'Maths.lib': 'PI = 7;' }))).toBe(3);
});

test('outside projects, whatever the first release found is found', () => {
  const released = (files, name, patch, read) => {
    const folders = ['', folderOf(patch), ...(name === 'maths.lib' ? [] : read.map(folderOf))];
    return [name, ...folders.map((it) => normalizeName(it + name))].find((it) =>
      files.includes(it),
    );
  };
  const path = fc
    .tuple(
      fc.constantFrom('', 'a/', 'b/', 'a/b/', '../lib/', './', '/'),
      fc.constantFrom('x.lib', 'X.lib', 'maths.lib'),
    )
    .map((parts) => parts.join(''));
  const property = fc.property(
    fc.array(path),
    path,
    path,
    fc.array(path, { maxLength: 3 }),
    (files, name, patch, read) => {
      const resolution = createResolver({ files, projects })({
        kind: 'source',
        name,
        from: patch,
        patch,
        read,
      });
      const plain = resolution.found === 'file' && !resolution.note ? resolution.path : undefined;
      expect(plain).toBe(released(files, name, patch, read));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

describe('a file that is not found', () => {
  const importing = (name) => `\nimport("${name}"); process = n;`;

  test('gets the places that were searched, and is found once added as the hint says', async () => {
    for (const make of [inProject, loose]) {
      for (const name of ['my.lib', '../lib/my.lib', 'sub\\my.lib']) {
        const { line, hint } = await errorOf(make(importing(name)));
        expect(line).toBe(2);
        const [, path] = /^Add it to the workspace as (\S+),/.exec(hint);
        expect(await valueOf(make(importing(name), { [path]: 'n = 5;' }))).toBe(5);
      }
    }
    expect((await errorOf(inProject(importing('my.lib')))).message).toBe(
      "unable to open file my.lib. Searched: p/src/, p/inc/, p/inc2/, the standard libraries, the rest of p/ and the workspace's top.",
    );
  });

  test.each([
    ['two namesakes', inProject, 'my.lib', ['p/a/my.lib', 'p/b/my.lib']],
    ['a namesake in another project', inProject, 'my.lib', ['q/my.lib']],
    ['a namesake in a folder', loose, 'my.lib', ['lib/my.lib']],
    ['a slip', inProject, 'tnoes.lib', ['p/lib/tones.lib']],
    ['a lost extension', loose, 'tones', ['tones.lib']],
  ])('with %s, each name that the hint offers works', async (_, make, name, paths) => {
    const files = Object.fromEntries(paths.map((path, n) => [path, `n = ${n};`]));
    const { hint } = await errorOf(make(importing(name), files));
    const offered = [...hint.matchAll(/"(.*?)"/g)].map(([, it]) =>
      valueOf(make(importing(it), files)),
    );
    expect(await Promise.all(offered)).toEqual(paths.map((_, n) => n));
  });

  test('a sound gets the places too', async () => {
    const program = await programOf(inProject('process = 0, 0 : soundfile("hit.wav", 1);'));
    expect(program.missingSounds.get('hit.wav').message).toContain('Searched: p/src/, p/inc/');
  });
});

test.each([
  ['process = fi.lowpass(1, 9);', 'mine = 1;', true],
  ['process = ve.moog_vcf(0, 9);', 'mine = 1;', true],
  ['process = 1 : fi.lowpass(1, 9) : _;', 'lowpass(n, f) = _ <: _, _;', true],
  ['process = fi.lowpass(1, 9) : nope;', 'lowpass(n, f) = _;', false],
])('%s with a filters.lib of %s: it is named: %s', async (code, text, isNamed) => {
  for (const [make, path] of [
    [loose, 'filters.lib'],
    [inProject, 'p/inc/filters.lib'],
  ]) {
    const { message, hint } = await errorOf(make(std + code, { [path]: text }));
    expect(message.includes(`your ${path} hides the standard filters.lib`), message).toBe(isNamed);
    expect(hint.startsWith(`Rename or delete ${path}`), hint).toBe(isNamed);
  }
  if (isNamed) await programOf(loose(std + code));
});

test('a move rewrites the names that would lose their meaning, and no others', () => {
  const tree = { files: ['p/a.dsp', 'p/x.lib', 'p/y.lib'], sounds: ['p/s.wav'], projects };
  const code = `import("x.lib"); import("y.lib"); ${std} s = soundfile("s[url:{'s.wav'}]", 1);`;
  const moved = (...moves) => createMover(tree, new Map(moves))(code, 'p/a.dsp');
  expect(moved(['p/x.lib', 'p/lib/z.lib'])).toBe(code.replace('x.lib', 'lib/z.lib'));
  expect(moved(['p/x.lib', 'p/inc/x.lib'])).toBe(code);
  expect(moved(['p/a.dsp', 'p/src/a.dsp'])).toBe(code.replace(/\b(?:[xy].lib|s.wav)/g, '../$&'));
});

test('a patch is gathered from a disk through ../, include paths and other spellings', async () => {
  const texts = {
    '/w/fx/a.dsp': `import("../lib/up.lib"); import("inc.lib"); import("Sub\\Wt.lib"); process = a + b + c;`,
    '/w/lib/up.lib': `a = 1; s = soundfile("s[url:{'caf\u00e9.wav'}]", 1);`,
    '/w/lib/cafe\u0301.wav': '',
    '/opt/inc.lib': 'b = 20;',
    '/w/fx/sub/wt.lib': 'c = 300;',
    '/w/fx/unused.lib': '',
  };
  const disk = {
    readText: async (path) => texts[path] ?? null,
    exists: async (path) => path in texts,
    list: async (folder) =>
      Object.keys(texts)
        .filter((it) => it.startsWith(folder))
        .map((it) => it.slice(folder.length).split('/')[0]),
  };
  const gather = (includePaths) =>
    gatherFiles('/w/fx/a.dsp', { folder: '/w/fx/', includePaths }, disk);
  const source = await gather(['/opt/']);
  expect(await valueOf(source)).toBe(321);
  expect([Object.keys(source.files).length, source.sounds]).toEqual([3, ['/w/lib/cafe\u0301.wav']]);
  expect((await errorOf(await gather([]))).hint).toBe(
    'Put it in /w/fx/, or give its folder with -I.',
  );
});
