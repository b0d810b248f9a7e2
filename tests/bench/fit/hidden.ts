import { fromPosition, snap } from '../../../shared/engine/player/scale';
import { seededRandom } from '../../../shared/engine/random';
import type { Args, Reply, ToolName } from '../../../shared/contract/tools';
import { subjects, type Subject } from './patches';

type Call = <Name extends ToolName>(name: Name, args: Args<Name>) => Promise<Reply<Name>>;

export const seeds = [1, 2];

/** What the search is told. It must work out the note and how long that is held. */
export const knownTake = ({ played }: Subject) => ({
  durationMs: 500,
  sampleRate: 24_000,
  ...(played === 'noise' && { input: { type: 'noise' as const } }),
});

/** When the search starts its note or press, in a take of 500 ms. */
export const searchStartMs = 25;

/** Submits the patch, and draws a take by the seed: every control anywhere in its travel. */
export async function hiddenTake(call: Call, subject: Subject, seed: number, atMs = searchStartMs) {
  await call('submit', {
    code: subject.code,
    filename: `${subject.name.replace(/\W+/g, '-')}.dsp`,
  });
  await call('recall_preset', { name: 'default' });
  const random = seededRandom(1000 * seed + subjects.indexOf(subject));
  const { ui } = await call('get_run_ui', {});
  const sliders = (ui[0].items as never[]).filter(
    ({ type, label }) => type === 'hslider' && label !== 'freq',
  );
  const paramSetup: Record<string, number> = Object.fromEntries(
    sliders.map(({ label, init, min, max, step, meta }) => {
      const control = { init, min, max, step, scale: meta ? 'log' : 'linear', style: {} } as never;
      return [label, snap(control, fromPosition(control, random()))];
    }),
  );
  const [holdMs, note] = [180 + 150 * random(), 40 + Math.floor(32 * random())];
  const gestures = {
    note: { notes: [{ atMs, holdMs, note }], polyVoices: 0 },
    hit: {
      script: [1, 0].map((value) => ({ atMs: value ? atMs : atMs + holdMs, path: 'hit', value })),
    },
    noise: {},
  };
  return { ...knownTake(subject), paramSetup, ...gestures[subject.played] };
}

/** The cents from the hidden note or pitch control to the one found; null where there is none. */
export function centsOff({ pitch }: Subject, hidden, found): number | null {
  if (pitch) return 1200 * Math.log2(found.params[`/dsp/${pitch}`] / hidden.paramSetup[pitch]);
  return hidden.notes ? 100 * (found.take.notes[0].note - hidden.notes[0].note) : null;
}

export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

export const printRow = (...cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`);

export function printHead(...titles: string[]): void {
  console.log('');
  printRow(...titles);
  printRow(...titles.map(() => '---'));
}
