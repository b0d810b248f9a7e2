import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openApp } from '../../support/app';

/** The work as a person would describe it: each file's texts, oldest first. */
type Work = Record<string, string[]>;

const names = ['a.dsp', 'b.dsp', 'c.dsp'];
const name = fc.constantFrom(...names);
const text = fc.nat(4).map((n) => `process = ${n};`);
const actor = fc.constantFrom('Ada', 'Bot').map((name) => ({ kind: 'assistant', name }));

const command = fc.oneof(
  { weight: 5, arbitrary: fc.record({ do: fc.constant('submit'), name, text, actor }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom('undo', 'undo', 'redo'), actor }) },
  {
    weight: 2,
    arbitrary: fc.record({
      do: fc.constantFrom('delete', 'select'),
      name,
      index: fc.nat(4),
      actor,
    }),
  },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('rename'), name, to: name, actor }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constantFrom('reload', 'broken', 'full'), actor }) },
);

async function workOf({ call, texts }): Promise<Work> {
  const work = {};
  for (const filename of names) {
    const { sessions = [] } = await call('list_sessions', { filename, history: true }).catch(
      () => ({}),
    );
    if (sessions.length > 0)
      work[filename] = await Promise.all(sessions.toReversed().map(({ sha1 }) => texts.get(sha1)));
  }
  return work;
}

test('random commands from several actors, with undo, redo and reloads, match a plain model', async () => {
  const property = fc.asyncProperty(
    fc.array(command, { minLength: 20, maxLength: 60 }),
    async (commands) => {
      let app = await openApp();
      const past: Work[] = [{}];
      /** Each version as it was first seen, by its label. */
      const known = new Map();
      let at = 0;
      const edit = (changes: Work) => {
        const next = Object.entries({ ...past[at], ...changes }).filter(
          ([, texts]) => texts.length > 0,
        );
        past.splice(++at, Infinity, Object.fromEntries(next));
      };

      for (const [index, step] of commands.entries()) {
        const call = (tool, args = {}) => app.call(tool, args, { actor: step.actor });
        const [stepBefore, { version }] = [at, app.store.get()];
        const versions = past[at][step.name] ?? [];
        const { sessions = [] } =
          versions.length > 0
            ? await call('list_sessions', { filename: step.name, history: true })
            : {};
        const target = sessions.toReversed()[step.index];

        if (step.do === 'submit') {
          const current = sessions.find((session) => session.current);
          const { sha1 } = await call('submit', {
            filename: step.name,
            code: step.text,
            label: `${index}`,
          });
          if (sha1 !== current?.sha1 || current !== sessions[0])
            edit({ [step.name]: [...versions, step.text] });
        } else if (step.do === 'undo' || step.do === 'redo') {
          const to = at + (step.do === 'undo' ? -1 : 1);
          const outcome = await call(step.do).then(
            () => 'done',
            (failure) => failure.code,
          );
          expect(outcome).toBe(past[to] ? 'done' : 'not_found');
          if (past[to]) at = to;
        } else if (step.do === 'delete' && target) {
          await call('delete_session', {
            sha1: target.sha1,
            filename: step.name,
            number: target.number,
          });
          edit({ [step.name]: versions.toSpliced(step.index, 1) });
        } else if (step.do === 'select' && target) {
          await call('set_session', {
            sha1: target.sha1,
            filename: step.name,
            number: target.number,
          });
        } else if (step.do === 'rename' && versions.length > 0 && !past[at][step.to]) {
          await call('rename_file', { filename: step.name, to: step.to });
          edit({ [step.name]: [], [step.to]: versions });
        } else if (step.do === 'reload') {
          await app.close();
          const before = app.store.workspace;
          app = await openApp({ disk: app.disk });
          expect(app.store.workspace).toEqual(before);
        } else if (step.do === 'broken') {
          expect(await call('submit', { code: 'process = ;' })).toMatchObject({
            persisted: false,
            version,
          });
        } else if (step.do === 'full') {
          app.disk.log.full = true;
          await expect(call('submit', { code: 'process = 9;' })).rejects.toMatchObject({
            code: 'storage_full',
          });
          app.disk.log.full = false;
        }

        for (const { filename, ...facts } of app.store.workspace.versions.values()) {
          expect(facts).toEqual(known.get(facts.label) ?? facts);
          known.set(facts.label, facts);
        }
        expect(await workOf(app)).toEqual(past[at]);
        expect((await call('get_history')).total).toBe(at);
        expect(app.store.get().version).toBeGreaterThanOrEqual(
          version + (at === stepBefore ? 0 : 1),
        );
        const { filename, sha1 } = await call('get_session');
        if (filename) expect(past[at][filename]).toContain(await app.texts.get(sha1));
      }
      await app.close();
    },
  );
  await fc.assert(property, { seed: 20, numRuns: 40 });
});
