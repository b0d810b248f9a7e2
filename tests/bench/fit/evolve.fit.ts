import { test } from '../../support/fixtures';
import {
  centsOff,
  hiddenTake,
  knownTake,
  percent,
  printHead,
  printRow,
  searchStartMs,
  seeds,
} from './hidden';
import { subjectNamed, subjects } from './patches';

/** A real client, and `evolve` followed to its end. */
async function open(sandbox) {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--no-auto-render']);
  const record = async (take) =>
    (await call('render_audio', { detail: 'wav', channels: 1, ...take })).path;
  async function evolve(args) {
    let reply = await call('evolve', { apply: false, ...args });
    while (reply.status === 'running') reply = await call('get_job', { waitMs: 45_000 });
    return reply;
  }
  return { call, record, evolve };
}

/** Finds hidden settings again from their sound, and gives the share that were found. */
async function recover(sandbox, seeds: number[], atMs: number): Promise<number> {
  const { call, record, evolve } = await open(sandbox);
  printHead(
    'patch',
    'controls',
    'seed',
    'before',
    'after',
    'left',
    'pitch',
    'evaluations',
    'found',
  );
  let found = 0;
  for (const subject of subjects) {
    for (const seed of seeds) {
      const hidden = await hiddenTake(call, subject, seed, atMs);
      const targetPath = await record(hidden);
      const reply = await evolve({
        ...knownTake(subject),
        targetPath,
        seed,
        maxEvaluations: 10_000,
      });
      const { distanceBefore: before, distanceAfter: after, evaluations, params } = reply;
      const cents = centsOff(subject, hidden, reply);
      const isFound = after < 0.05 * before && Math.abs(cents ?? 0) <= 20;
      const pitch = cents === null ? '' : `${Math.round(Math.abs(cents))} cents`;
      found += Number(isFound);
      printRow(
        subject.name,
        Object.keys(params).length,
        seed,
        before,
        after,
        percent(after / before),
        pitch,
        evaluations,
        isFound ? 'yes' : '**no**',
      );
    }
  }
  const count = subjects.length * seeds.length;
  console.log(`\nFound ${found} of ${count}: ${percent(found / count)}.`);
  return found / count;
}

test('recovery: targets that the patch can make sample for sample', async ({ sandbox }) => {
  const share = await recover(sandbox, seeds, searchStartMs);
  console.log(`The goal is 80%${share < 0.8 ? ', MISSED' : ''}.`);
});

test('shifted: the same, but noise and free oscillators do not line up', async ({ sandbox }) => {
  await recover(sandbox, [1], searchStartMs + 12);
});

/** The patch that is fitted, and the one that made its target. */
const misfits = [
  ['Subtractive, with a filter envelope', 'FM, two operators'],
  ['Additive, twelve harmonics', 'Vowel'],
  ['FM, three operators', 'Plucked string'],
  ['Kick drum', 'Snare drum'],
  ['Filtered saw', 'FM bell'],
];

test('misfits: targets that the patch cannot make', async ({ sandbox }) => {
  const { call, record, evolve } = await open(sandbox);
  printHead('patch', 'target', 'before', 'after', 'differences named');
  for (const [subject, maker] of misfits.map((names) => names.map(subjectNamed))) {
    const targetPath = await record(await hiddenTake(call, maker, 1));
    await hiddenTake(call, subject, 1);
    const reply = await evolve({
      ...knownTake(subject),
      targetPath,
      seed: 1,
      maxEvaluations: 3000,
    });
    const aspects = reply.differences.map(({ aspect }) => aspect).join(', ');
    printRow(
      subject.name,
      maker.name,
      reply.distanceBefore,
      reply.distanceAfter,
      aspects || 'none',
    );
  }
});

test('workers: two against one', async ({ sandbox }) => {
  const { call, record, evolve } = await open(sandbox);
  const take = { durationMs: 1000, sampleRate: 24_000 };
  // The patch cannot match this target, so every evaluation is used.
  const targetPath = await record({
    ...(await hiddenTake(call, subjectNamed('Vowel'), 1)),
    ...take,
  });
  await hiddenTake(call, subjectNamed('Subtractive, with a filter envelope'), 1);
  printHead('workers', 'evaluations of 1 s at 24 kHz', 'time', 'gain', 'goal');
  let alone = 0;
  for (const workers of [1, 2]) {
    const started = performance.now();
    const { evaluations } = await evolve({
      ...take,
      targetPath,
      seed: 1,
      maxEvaluations: 10_000,
      workers,
    });
    const seconds = (performance.now() - started) / 1000;
    alone ||= seconds;
    const goal = workers > 1 ? `≥ 1.7×${alone / seconds < 1.7 ? ', MISSED' : ''}` : '';
    printRow(
      workers,
      evaluations,
      `${seconds.toFixed(1)} s`,
      `${(alone / seconds).toFixed(2)}×`,
      goal,
    );
  }
});
