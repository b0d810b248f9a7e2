import type { z } from 'zod';
import { Failure } from '../../../shared/contract/errors';
import type { Params } from '../../../shared/contract/tools/fields';
import type { EvolveReply, searchTools } from '../../../shared/contract/tools/search';
import type { SongReport } from '../../../shared/contract/tools/songs';
import { sayList } from '../../../shared/contract/wording';
import { round } from '../../../shared/engine/analysis/audio';
import { searchLevels, shiftLevels, withLevels } from '../../../shared/engine/song/level-search';
import { withoutAudio } from '../../../shared/engine/song/render/renderer';
import type { Song } from '../../../shared/engine/song/song';
import type { Call } from '../call';
import type { Context } from '../context';
import { renderSongData } from './render';
import { applyResult, openSongSearch, startSongJob } from './search';

type Args = z.output<typeof searchTools.evolve.input>;

/** A master's effects may not follow its level evenly, so that is corrected up to this often. */
const mostCorrections = 3;

const levelOf = (song: Song, name: string) =>
  name === 'master' ? song.master.level : song.tracks[name]?.mix.level;

const isImbalanced = ({ issues }: SongReport) =>
  issues.some(
    ({ kind, track }) => kind === 'masking' || (kind === 'too_quiet' && track !== 'master'),
  );

/** By how much all must rise or fall, in dB, to meet the goal, or else to neither clip nor be too quiet. */
function findCorrection(
  { loudnessLufs, truePeakDb }: SongReport,
  goal: number | undefined,
): number {
  const headroomDb = Math.floor(2 * (-1 - truePeakDb)) / 2;
  if (loudnessLufs < -120) return 0;
  if (goal !== undefined) return round(Math.min(goal - loudnessLufs, -0.1 - truePeakDb), 1);
  if (truePeakDb > 0) return headroomDb;
  return loudnessLufs < -36 ? Math.min(round(-20 - loudnessLufs), headroomDb) : 0;
}

function readGoal(
  { goals: { loudnessLufs, ...others } = {} }: Args,
  song: Song,
): number | undefined {
  const hint = 'set_mix {"track":"master","loudness":…} holds a song at a loudness.';
  if (Object.keys(others).length > 0)
    throw new Failure(
      'invalid_args',
      "A song's only goal is loudnessLufs.",
      'For the others, give a patch as filename.',
    );
  if (loudnessLufs !== undefined && song.master.loudness !== undefined)
    throw new Failure(
      'invalid_args',
      'The master is levelled, so no level changes its loudness.',
      hint,
    );
  return loudnessLufs;
}

/** Starts the job that moves a song's levels, as little as it can, toward a clean verdict. */
export async function startSongEvolve(app: Context, args: Args, call: Call): Promise<void> {
  const own = ['goals', 'maxEvaluations', 'budgetMs', 'workers'];
  const { filename, song, tracks, seed, reply } = await openSongSearch(app, args, own);
  const goal = readGoal(args, song);
  const { maxEvaluations = 10_000, budgetMs = args.maxEvaluations ? Infinity : 40_000 } = args;
  const start: Params = Object.fromEntries(tracks.map((name) => [name, levelOf(song, name) ?? 0]));
  const distanceOf = (report?: SongReport) =>
    report
      ? round(
          1 -
            report.score / 100 +
            (goal === undefined ? 0 : Math.abs(goal - report.loudnessLufs) / 100),
          3,
        )
      : 1;
  const found: { levels: Params; evaluations: number; before?: SongReport; after?: SongReport } = {
    levels: start,
    evaluations: 0,
  };

  function progress(status: EvolveReply['status'], summary: string, outcome = {}) {
    const { levels, evaluations, before, after = before } = found;
    const whole: EvolveReply = {
      ...{ tool: 'evolve', status, summary, log: [], params: levels, applied: false, ...reply },
      ...{ distanceBefore: distanceOf(before), distanceAfter: distanceOf(after), evaluations },
      ...{ atLimit: [], differences: [], issues: after?.issues ?? [], ...outcome },
    };
    return { reply: whole, done: evaluations, total: maxEvaluations, message: summary };
  }

  async function search(signal: AbortSignal, report: () => void): Promise<void> {
    const render = (levels: Params) =>
      renderSongData(app, filename, withLevels(song, levels), { signal });
    const first = await render(start);
    const [strips, endsAt] = [first.strips.map(withoutAudio), performance.now() + budgetMs];
    let heard = (found.before = first.report);
    let levels = start;
    if (isImbalanced(heard)) {
      ({ levels, evaluations: found.evaluations } = await searchLevels({
        ...{ start, seed },
        measure: (candidates) =>
          app.render.run((worker) => worker.measureImbalances(song, strips, candidates), {
            signal,
          }),
        goesOn(evaluations) {
          found.evaluations = evaluations;
          report();
          return evaluations < maxEvaluations && performance.now() < endsAt;
        },
      }));
      heard = (await render(levels)).report;
    }
    for (let turn = 0; ; turn++) {
      if (distanceOf(heard) < distanceOf(found.after ?? found.before))
        Object.assign(found, { levels, after: heard });
      const byDb = song.master.loudness === undefined ? findCorrection(heard, goal) : 0;
      if (Math.abs(byDb) < 0.1 || turn === mostCorrections) return;
      // All tracks move alike, or else the master does, so the balance stays.
      const moved = args.paths ? { master: levels.master ?? song.master.level } : levels;
      levels = { ...levels, ...shiftLevels(moved, () => byDb) };
      heard = (await render(levels)).report;
    }
  }

  startSongJob(
    app,
    call,
    filename,
    progress('running', 'Rendering the song.'),
    async ({ signal, keeps, report }) => {
      await search(signal, () => report(progress('running', 'Balancing the levels.'))).catch(
        (thrown: unknown) => {
          if (!signal.aborted) throw thrown;
        },
      );
      const { levels, before, after } = found;
      const status = signal.aborted ? 'cancelled' : 'done';
      const left = (after ?? before)?.issues.find(({ severity }) => severity !== 'info');
      const rest = left ? ` Levels did not mend this: ${left.message} ${left.hint}` : '';
      if (!before || !after)
        return progress(
          status,
          `${before && !left ? 'The verdict is clean. ' : ''}Nothing was changed.${rest}`,
        );
      const moved = Object.entries(levels).filter(([name, level]) => level !== levelOf(song, name));
      const changes = `${sayList(moved.map(([name, level]) => `${name} from ${levelOf(song, name) ?? 0} to ${level} dB`))}.`;
      const { said, ...outcome } =
        args.apply && (!signal.aborted || keeps())
          ? await applyResult(
              app,
              call,
              { filename, label: 'evolved the levels' },
              (now) => moved.some(([name]) => levelOf(now, name) !== levelOf(song, name)),
              (now) => withLevels(now, Object.fromEntries(moved)),
            )
          : { said: 'Nothing was changed.' };
      return progress(
        status,
        `The score goes from ${before.score} to ${after.score} with ${changes} ${said}${rest}`,
        { ...outcome, changes },
      );
    },
  );
}
