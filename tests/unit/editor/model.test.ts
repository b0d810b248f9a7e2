import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Cell } from '../../../shared/contract/cell';
import { seededRandom } from '../../../shared/engine/random';
import { deliverKeys } from '../../../app/ui/editor/client';
import { currentVersion, findVersion } from '../../../app/workspace/sessions';
import { memoryDisk, openApp } from '../../support/app';
import { Typist } from '../../support/typist';

const start = 'first = 0; // one\n// two\nlast = 0;\nprocess = 0;';
/** Only the typists write capitals, so their keys can be told from all else. */
const sentences = [
  { after: '// one', keys: '_ALPHA_BRAVO_CHARLIE_DELTA_ECHO_FOXTROT' },
  // It is code, so the draft compiles only now and then.
  { after: 'last = 0;', keys: 'GOLF=HOTEL;HOTEL=INDIA;INDIA=_;JULIET=_;' },
];
const withoutTyping = (text) => text.replace(/_[A-Z_]*$/m, '').replace(/(?<=last = \d+;).*/, '');

/** The writing tab, which may die at any moment, and the way to it from a tab with an editor. */
async function openTabs(random) {
  const pause = async (most = 8) => {
    for (let turns = Math.floor(random() ** 3 * most * 4); turns > 0; turns--) await setImmediate();
  };
  const announcements = new Cell(0);
  let [app, opening] = [await openApp(), Promise.resolve()];
  const relay = () => {
    for (const watched of [app.store, app.drafts]) {
      watched.subscribe(() => void pause().then(() => announcements.set(announcements.get() + 1)));
    }
  };
  relay();

  /** Undefined where the writer died before it had answered. */
  async function send(name, args, call?) {
    await pause();
    let tenure;
    while (tenure !== opening) await (tenure = opening);
    const writer = app;
    const reply = await writer.person(name, structuredClone(args), call).catch((error) => error);
    await pause();
    if (tenure !== opening) return undefined;
    if (reply instanceof Error) throw reply;
    return structuredClone(reply);
  }
  const run = async (name, args) => (await send(name, args)) ?? run(name, args);
  const watched = {
    get: () => app.store.get(),
    subscribe: (listener) => announcements.subscribe(listener),
  };

  /** The next writer finds the disk as it is at this instant, unfinished writes and all. */
  function crash() {
    const disk = memoryDisk();
    for (const name in disk) disk[name].files = new Map(app.disk[name].files);
    void app.close();
    return (opening = openApp({ disk }).then((next) => {
      app = next;
      relay();
      announcements.set(announcements.get() + 1);
    }));
  }
  return {
    host: { run, store: watched, drafts: watched } as never,
    send,
    pause,
    crash,
    app: () => app,
  };
}

async function play(seed: number) {
  const random = seededRandom(seed);
  const { host, send, pause, crash, app } = await openTabs(random);
  await send('submit', { filename: 'duet.dsp', code: start });
  const typists = sentences.map(() => new Typist(host));
  for (const [i, typist] of typists.entries()) {
    await typist.client.sync();
    typist.goAfter(sentences[i].after);
  }
  const acknowledged: { filename: string; sha1: string }[] = [];
  const counts = { edits: 0, undos: 0, reloads: 0, crashes: 0 };
  // An undo or a whole text rightly replaces what the person has committed, so a run has no such pair.
  const commits = seed % 3 === 0;
  let isTyping = true;

  async function type(i: number) {
    const { after, keys } = sentences[i];
    for (const [n, key] of [...keys].entries()) {
      void typists[i].type(random() < 0.1 ? `X\b${key}` : key);
      await pause(20);
      const chance = random();
      if (chance < 0.03 && commits) await typists[i].client.commit().catch(() => undefined);
      if (chance > 0.96) {
        const { unsaved, shown } = typists[i].client;
        typists[i].stop();
        if (unsaved) await deliverKeys(host, unsaved);
        typists[i] = new Typist(host, { place: shown.get().place! });
        await typists[i].client.sync();
        typists[i].goAfter(after + keys.slice(0, n + 1));
        counts.reloads++;
      }
      expect(typists[i].filename).toBe('duet.dsp');
    }
  }

  async function assist(name: string) {
    const call = (tool, args) => send(tool, args, { actor: { kind: 'assistant', name } });
    for (let n = 0; isTyping; n++) {
      const [chance, line, writer] = [random(), `${name}${n} = ${n};`, app()];
      const onOwnLine = random() < 0.5;
      const [find, replace] = onOwnLine
        ? ['// two', `${line}\n// two`]
        : ['first =', `${line} first =`];
      let reply;
      if (chance < 0.5) {
        reply = await call('edit_code', { filename: 'duet.dsp', edits: [{ find, replace }] }).catch(
          (failure) => void expect(failure.code).toBe('conflict'),
        );
      } else if (chance < 0.7 && !commits) {
        const read = await call('get_view_content', { view: 'dsp', filename: 'duet.dsp' });
        await pause(20);
        if (!read || writer !== app()) continue;
        const code = (random() < 0.5 ? (read.draft ?? read.content) : read.content).replace(
          find,
          replace,
        );
        reply = await call('submit', { filename: 'duet.dsp', code });
      } else if (chance < 0.8 || commits) {
        reply = await call('submit', { filename: `${name}.dsp`, code: `process = ${n};` });
      } else if (name === 'ada' && app().store.workspace.head.step > 1) {
        await call('undo', {});
        counts.undos++;
      }
      if (reply?.persisted) acknowledged.push(reply);
      await pause(20);
    }
  }

  async function closeWriters() {
    for (await pause(200); isTyping; await pause(400)) {
      if (random() > 0.15) continue;
      await crash();
      counts.crashes++;
    }
  }

  const typing = Promise.all([type(0), type(1)]).finally(() => (isTyping = false));
  await Promise.all([typing, assist('ada'), assist('bo'), closeWriters()]);
  await vi.waitFor(() => expect(typists.map(({ client }) => client.unsaved)).toEqual([null, null]));
  await crash();
  for (const { client } of [...typists, ...typists]) await client.sync();

  const { workspace } = app().store;
  const current = currentVersion(workspace, 'duet.dsp')!;
  const committed = await app().texts.get(current.sha1);
  for (const [i, typist] of typists.entries()) {
    expect(typist.text).toBe(app().drafts.textOf(current) ?? committed);
    expect(
      typist.text.slice(0, typist.cursor).endsWith(sentences[i].after + sentences[i].keys),
    ).toBe(true);
    typist.stop();
  }
  const { text } = typists[0];
  expect(text.match(/[A-Z]/g), text).toEqual(sentences.flatMap(({ keys }) => keys.match(/[A-Z]/g)));
  expect(withoutTyping(text), 'the edits are in the editor').toBe(withoutTyping(committed));
  const missing = acknowledged.filter((version) => !findVersion(workspace, version));
  expect(missing.length).toBeLessThanOrEqual(counts.undos);
  await app().close();
  return { ...counts, edits: acknowledged.length };
}

test('two typists and two assistants lose nothing through delays, undo, reloads and crashes', async () => {
  // However slow the machine is, the typists never pause for long.
  vi.useFakeTimers({ toFake: ['Date'] });
  const runs = Number(process.env.FAMULUS_RUNS ?? 12);
  const totals = { edits: 0, undos: 0, reloads: 0, crashes: 0 };
  for (let seed = 1; seed <= runs; seed++) {
    const counts = await play(seed).catch((error) => {
      throw Object.assign(error, { message: `Seed ${seed}: ${error.message}` });
    });
    for (const name in totals) totals[name] += counts[name];
  }
  expect(Math.min(...Object.values(totals)), 'each kind of event happened').toBeGreaterThan(0);
}, 600_000);
