import { readdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFailed, test } from 'vitest';
import { namesInFolder } from '../../../app/workspace/projects';
import {
  currentVersion,
  isMissingOnDisk,
  latestCommit,
  versionsOf,
} from '../../../app/workspace/sessions';
import { seededRandom } from '../../../shared/engine/random';
import { saves, setUp } from './support';

// A file has three slots, and each edit puts a new word in one: d… from the disk, c… by a command.
const render = (slots: string[]) => slots.map((word, at) => `// ${at}: ${word}\n//\n`).join('');
const parse = (text: string) => [...text.matchAll(/: (\w+)/g)].map(([, word]) => word);
const [firstSeed, runs] = [
  Number(process.env.FAMULUS_SEED ?? 1),
  Number(process.env.FAMULUS_RUNS ?? 2),
];

test.for(Array.from({ length: runs }, (_, run) => firstSeed + run))(
  'saves, commands, undo and restarts leave both sides the same, and lose nothing (seed %i)',
  { timeout: 120_000 },
  async (seed) => {
    const random = seededRandom(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    let count = 0;
    const fresh = (by) => [0, 1, 2].map(() => `${by}${++count}`);
    /** What the disk must hold. */
    let model = new Map(['a.lib', 'sub/b.lib'].map((name) => [name, fresh('d')]));
    const texts = () =>
      Object.fromEntries([...model].map(([name, slots]) => [name, render(slots)]));
    const project = await setUp(texts());
    const { call, path, read, write, tab } = project;
    await project.open();

    const onDisk = () => {
      const names = project.list().filter((name) => name.endsWith('.lib'));
      return Object.fromEntries(names.map((name) => [name, read(name)]));
    };
    async function inWorkspace() {
      const { store, texts } = tab();
      const { workspace } = store;
      const { files } = namesInFolder(workspace, 'synth');
      const entries = files
        .filter((name) => latestCommit(workspace, name) && !isMissingOnDisk(workspace, name))
        .map(async (name) => [
          name.slice(6),
          await texts.get(currentVersion(workspace, name).sha1),
        ]);
      return Object.fromEntries(await Promise.all(entries));
    }
    async function isInHistory(name, word) {
      const versions = versionsOf(tab().store.workspace, `synth/${name}`);
      const all = await Promise.all(versions.map(({ sha1 }) => tab().texts.get(sha1)));
      return all.some((text) => parse(text).includes(word));
    }
    function save(name, slot, way = pick(Object.values(saves))) {
      const word = (model.get(name)[slot] = `d${++count}`);
      return way(path(name), render(parse(read(name)).with(slot, word)));
    }
    function edit(name, slot) {
      const old = model.get(name)[slot];
      const word = (model.get(name)[slot] = `c${++count}`);
      return project.edit(name, `: ${old}\n`, `: ${word}\n`);
    }
    async function travel(direction) {
      const saved = [...model.values()].flat().filter((word) => word.startsWith('d'));
      await call(direction).catch(({ code }) => expect(code).toBe('not_found'));
      model = new Map(Object.entries(onDisk()).map(([name, text]) => [name, parse(text)]));
      // A redo may replace a saved word again, or delete its file. An undo never takes one away.
      if (direction === 'undo')
        expect([...model.values()].flat()).toEqual(expect.arrayContaining(saved));
    }
    const freeName = () =>
      pick(['a.lib', 'sub/b.lib', 'c.lib', `n${++count}.lib`].filter((name) => !model.has(name)));

    const actions = {
      save,
      edit,
      undo: () => travel('undo'),
      'undo twice and redo': async () => {
        for (const direction of ['undo', 'undo', 'redo']) await travel(direction);
      },
      async 'save and edit at once'(name, slot) {
        const [other, [first, second]] = [
          (slot + 1) % 3,
          pick([
            [0, 60],
            [60, 0],
            [0, 5],
          ]),
        ];
        const old = model.get(name)[other];
        // An edit is refused if its file gets another text while it compiles.
        const refused = ({ code, message }) => {
          expect(code, message).toBe('conflict');
          model.get(name)[other] = old;
        };
        await Promise.all([
          sleep(first * random()).then(() => save(name, slot)),
          sleep(second * random()).then(() => edit(name, other).catch(refused)),
        ]);
      },
      async 'change both with no bridge'(name, slot) {
        await project.restartBridge();
        await edit(name, slot);
        const word = model.get(name)[slot];
        await save(name, pick([0, 1, 2]), saves['in place']);
        await project.open();
        expect(await isInHistory(name, word)).toBe(true);
      },
      async 'crash the tab in an edit'(name, slot) {
        const old = model.get(name)[slot];
        const isAcknowledged = edit(name, slot).then(
          () => true,
          () => false,
        );
        await sleep(40 * random());
        await project.crashTab();
        await call('get_state');
        if (!(await isAcknowledged) && parse(read(name))[slot] === old) model.get(name)[slot] = old;
      },
      async rename(name) {
        const to = `sub/r${++count}.lib`;
        await call('rename_file', { filename: `synth/${name}`, to: `synth/${to}` });
        model.set(to, model.get(name)).delete(name);
      },
      async delete(name) {
        await call('delete_file', { filename: `synth/${name}` });
        model.delete(name);
      },
      'remove from the disk'(name) {
        rmSync(path(name));
        model.delete(name);
      },
      create() {
        const [name, by] = [freeName(), pick(['c', 'd'])];
        model.set(name, fresh(by));
        return (by === 'c' ? project.submit : write)(name, render(model.get(name)));
      },
    };

    const done = [];
    onTestFailed(() => console.log(done.join('\n')));
    for (let step = 0; step < 25; step++) {
      const action = model.size > 0 ? pick([...Object.keys(actions), 'save', 'edit']) : 'create';
      const [name, slot] = [pick([...model.keys()]), pick([0, 1, 2])];
      done.push(`${action} ${name} ${slot}`);
      await actions[action](name, slot);
      const both = async () => ({ disk: onDisk(), workspace: await inWorkspace() });
      const options = { timeout: 10_000, interval: 10 };
      await expect.poll(both, options).toEqual({ disk: texts(), workspace: texts() });
    }
    expect(readdirSync(project.dir).filter((name) => !name.includes('renders'))).toEqual(['synth']);
  },
);
