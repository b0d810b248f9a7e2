import type { z } from 'zod';
import { Failure } from '../../../shared/contract/errors';
import type { Candidate, MutateReply, searchTools } from '../../../shared/contract/tools/search';
import type { SongIssue } from '../../../shared/contract/tools/songs';
import { sayClauses } from '../../../shared/contract/wording';
import { applySongEdit } from '../../../shared/engine/song/edits';
import { isSameData, type Song } from '../../../shared/engine/song/song';
import {
  editForPattern,
  listPatterns,
  namePattern,
  varyPatterns,
} from '../../../shared/engine/song/variations';
import type { Pattern } from '../../../shared/engine/song/variations';
import type { Call } from '../call';
import type { Context } from '../context';
import { renderSongData } from './render';
import { applyResult, openSongSearch, startSongJob } from './search';

const withPatterns = (song: Song, patterns: Pattern[]) =>
  patterns.reduce((edited, pattern) => applySongEdit(edited, ...editForPattern(pattern)), song);

const toScript = (patterns: Pattern[]) =>
  patterns
    .map(editForPattern)
    .map(([name, args]) => `${name}(${JSON.stringify(args)});`)
    .join('\n');

/** Starts the job that varies a song's patterns, and judges each variation. */
export async function startSongMutate(
  app: Context,
  args: z.output<typeof searchTools.mutate.input>,
  call: Call,
) {
  const { filename, song, tracks, seed, reply } = await openSongSearch(app, args, [
    'amount',
    'count',
  ]);
  const patterns = listPatterns(song, tracks);
  const variations = varyPatterns(song, patterns, { ...args, seed });
  if (variations.length === 0) {
    const hint = 'Give a track steps or a rhythm, or raise amount. Written notes are not varied.';
    throw new Failure('invalid_args', `${filename} has no pattern to vary.`, hint);
  }
  const changedIn = (variation: Pattern[]) => variation.filter((it, at) => it !== patterns[at]);
  // A script sets all that any variation changes, so that it also works after another's.
  const isVaried = (_: Pattern, at: number) => variations.some((it) => it[at] !== patterns[at]);
  const [log, kept] = [[] as string[], [] as { candidate: Candidate; changed: Pattern[] }[]];

  function progress(status: MutateReply['status'], outcome: { said?: string } = {}) {
    const [done, total] = [log.length, variations.length];
    const message = `${done} of ${total} variations judged${done > kept.length ? `, ${done - kept.length} dropped as faulty` : ''}.`;
    const { said, ...applied } = outcome;
    const summary = said ? `${message} ${said}` : message;
    const candidates = kept.map(({ candidate }) => candidate);
    const whole = {
      tool: 'mutate',
      status,
      summary,
      candidates,
      params: {},
      applied: false,
      log: [...log],
    };
    return { reply: { ...whole, ...reply, ...applied }, done, total, message };
  }

  startSongJob(app, call, filename, progress('running'), async ({ signal, keeps, report }) => {
    const judge = async (varied: Song) =>
      (await renderSongData(app, filename, varied, { signal })).report;
    let score = 0;
    try {
      const original = await judge(song);
      score = original.score;
      for (const variation of variations) {
        const changed = changedIn(variation);
        const heard = await judge(withPatterns(song, changed));
        const isOld = (issue: SongIssue) =>
          original.issues.some(({ kind, track }) => kind === issue.kind && track === issue.track);
        const reason = heard.issues.find(
          (issue) => issue.severity === 'severe' && !isOld(issue),
        )?.message;
        log.push(
          `Variation ${log.length + 1}: ${reason ? `dropped. ${reason}` : `score ${heard.score}.`}`,
        );
        const summary = sayClauses(
          changed.map((it) => `${namePattern(it)}: ${it.steps}`),
          8,
        );
        const script = toScript(variation.filter(isVaried));
        if (!reason)
          kept.push({ changed, candidate: { params: {}, score: heard.score, summary, script } });
        kept.sort((a, b) => b.candidate.score - a.candidate.score);
        report(progress('running'));
      }
    } catch (thrown) {
      if (!signal.aborted) throw thrown;
    }
    const [[best], status] = [kept, signal.aborted ? ('cancelled' as const) : ('done' as const)];
    if (!best || !args.apply || (signal.aborted && !keeps()) || best.candidate.score < score)
      return progress(status, {
        said: "Nothing was changed. run_script with a candidate's script sets it.",
      });
    const { said, ...outcome } = await applyResult(
      app,
      call,
      { filename, label: 'mutated the patterns' },
      (now) =>
        tracks.some((it) => !Object.hasOwn(now.tracks, it)) ||
        !isSameData(listPatterns(now, tracks), patterns),
      (now) => withPatterns(now, best.changed),
    );
    return progress(status, {
      ...outcome,
      said: `The first is the cleanest. ${said} run_script with another's script tries that.`,
    });
  });
}
