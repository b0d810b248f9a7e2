// Run by scripts/bench-remake.js. docs/maintainers/fitting.md explains the columns.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { isSoundName } from '../../../shared/contract/project-files';
import { median } from '../../../shared/engine/analysis/audio';
import { keyInName } from '../../../shared/engine/analysis/notes';
import { test } from '../../support/fixtures';
import { command } from '../../support/http';
import { readWav } from '../../support/wav';
import { printHead, printRow } from './hidden';
import { measureUnlikeness } from './unlikeness';

const { folder, model, keep } = JSON.parse(process.env.FAMULUS_REMAKE ?? '{}');
const chord = [0, 2, 4, 5, 7, 9, 11, 12];
const chordMs = 2000;

async function timed(work) {
  const started = performance.now();
  return { ...(await work()), seconds: (performance.now() - started) / 1000 };
}

/** A real client on a headless tab. */
async function open(sandbox) {
  sandbox.debug = false;
  const { call, look } = await sandbox.mcp(['--no-auto-render']);
  const monoOf = ({ path }) => {
    const { channels } = readWav(readFileSync(path));
    return channels[0].map((_, i) => channels.reduce((sum, it) => sum + it[i], 0));
  };
  const render = (filename, take) => call('render_audio', { detail: 'wav', filename, ...take });
  async function remake(args) {
    const { reply: first, pictures } = await look('remake', {
      model,
      image: Boolean(keep),
      ...args,
    });
    let reply = first;
    while (reply.status === 'running') reply = await call('get_job', { waitMs: 45_000 });
    if (reply.error) throw new Error(reply.error.message);
    if (keep) writeFileSync(join(keep, `${parse(reply.filename).name}.png`), pictures[0] ?? '');
    return reply;
  }
  /** How unlike a patch is to a recording, when it is played as that was. */
  async function judge(filename, { path, take }) {
    const decoded = await command(sandbox.port, { cmd: 'decode_sound', path, sampleRate: 48_000 });
    return measureUnlikeness(monoOf(decoded.json()), monoOf(await render(filename, take)));
  }
  /** The faults from two octaves down to two up, and the share of a core that eight voices take. */
  async function play({ filename, note }) {
    const key = note ?? 60;
    const range = { from: Math.max(0, key - 24), to: Math.min(127, key + 24), step: 6 };
    const { issues } = await call('listen', { filename, image: false });
    const { failures } = await call('scan_notes', { filename, ...range, image: false });
    const faults = [...issues.filter(({ severity }) => severity !== 'info'), ...failures];
    const notes = chord.map((step) => ({ note: key + step, holdMs: chordMs }));
    const { seconds } = await timed(() => render(filename, { notes, durationMs: chordMs }));
    return {
      faults: [...new Set(faults.map(({ kind }) => kind))],
      load: (1000 * seconds) / chordMs,
    };
  }
  return { call, remake, judge, play };
}

function printSummary(rows): void {
  printHead('set', 'recordings', 'median dB', 'worst dB', 'median s', 'faultless', '8 voices');
  for (const set of ['tuning', 'held out']) {
    const own = rows.filter((row) => row.set === set);
    const [unlike, seconds, load] = ['unlike', 'seconds', 'load'].map((key) =>
      own.map((row) => row[key]),
    );
    printRow(
      set,
      own.length,
      median(unlike).toFixed(2),
      Math.max(...unlike).toFixed(2),
      median(seconds).toFixed(1),
      own.filter(({ faults }) => faults.length === 0).length,
      `${Math.round(100 * median(load))}%, at most ${Math.round(100 * Math.max(...load))}%`,
    );
  }
}

/** The lowest, the middle and the highest of recordings whose names differ only in their note. */
function findTrios(rows) {
  const families = new Map();
  for (const row of rows.filter(({ name }) => keyInName(name) !== null)) {
    const family = row.name.replace(/[A-G][#b]?\d/, '*');
    families.set(family, [...(families.get(family) ?? []), row]);
  }
  return [...families.values()]
    .filter((family) => family.length >= 3)
    .map((family) => family.sort((a, b) => keyInName(a.name) - keyInName(b.name)))
    .map((family) => [family[0], family[family.length >> 1], family.at(-1)]);
}

test('remakes of a folder of recordings', async ({ sandbox }) => {
  test.skip(!folder, 'It needs a folder: npm run bench:remake -- DIR');
  if (keep) mkdirSync(keep, { recursive: true });
  const { call, remake, judge, play } = await open(sandbox);
  await call('submit', { code: 'process = 0;' });

  const rows = [];
  printHead(
    'recording',
    'set',
    'model',
    'note',
    'unlike dB',
    'distance',
    's',
    '8 voices',
    'faults',
  );
  for (const [index, name] of readdirSync(folder).filter(isSoundName).sort().entries()) {
    const [path, set] = [join(folder, name), index % 3 === 2 ? 'held out' : 'tuning'];
    const made = await timed(() => remake({ path })).catch((error) =>
      printRow(name, set, error.message),
    );
    if (!made) continue;
    const row = { ...made, ...(await play(made)), name, path, set };
    row.unlike = await judge(made.filename, row);
    rows.push(row);
    const figures = [row.unlike.toFixed(2), made.distance, made.seconds.toFixed(1)];
    printRow(
      name,
      set,
      made.model,
      made.note,
      ...figures,
      `${Math.round(100 * row.load)}%`,
      row.faults.join(', '),
    );
  }
  printSummary(rows);

  printHead('middle note', 'from both', 'from the low', 'from the high', 'closer');
  for (const [low, middle, high] of findTrios(rows)) {
    const both = await remake({
      sources: [{ path: low.path }, { path: high.path }],
      model: 'partials',
    });
    const figures = [];
    for (const { filename } of [both, low, high]) figures.push(await judge(filename, middle));
    const isCloser = figures[0] < Math.min(...figures.slice(1));
    printRow(middle.name, ...figures.map((it) => it.toFixed(2)), isCloser ? 'yes' : 'no');
  }
});
