import { type FailureData, Failure } from '../../shared/contract/errors';
import { reword } from '../../shared/contract/rewording';
import { UsageError } from '../../shared/contract/invalid';
import type { Diagnostic } from '../../shared/contract/tools/fields';
import type { Report } from '../../shared/contract/tools/report';
import type { Take } from '../../shared/contract/tools/take';
import { sayList } from '../../shared/contract/wording';
import type { Audio } from '../../shared/engine/analysis/audio';
import { listenToTake } from '../../shared/engine/measure/listen';
import { resolveListenTake } from '../../shared/engine/measure/take';
import { checkTake, parseTake } from '../../shared/engine/measure/take-flags';
import { log } from '../log';
import { type BaselineOutcome, Baselines } from './baselines';
import { type CliCommand, print } from './command';
import { type Target, findTargets } from './find-patches';
import { type LocalEngine, withLocalEngine } from './local-engine';
import { withProgress } from './progress';
import { compileFile, describeDiagnostic } from './source';

/** What `--json` prints for a file. */
interface Outcome {
  file: string;
  ok: boolean;
  diagnostics: Diagnostic[];
  /** Absent for a library, which has no sound. */
  report?: Report;
  /** With `--baseline`. */
  baseline?: BaselineOutcome;
  error?: FailureData;
}

/** `famulus check`: compiles each file and listens to it. */
export const check: CliCommand = async (invocation) => {
  const { files, flags, stop } = invocation;
  if (files.length === 0)
    throw new UsageError('check takes files or folders: famulus check FILE.dsp…');
  const take = parseTake(flags);
  const outcomes: Outcome[] = [];
  await withLocalEngine(invocation, async (engine) => {
    const baselines = await Baselines.open(engine);
    const targets = (await Promise.all(files.map(findTargets))).flat();
    const checks = startInTurn(targets, engine.size, (target) =>
      checkFile(engine, target, take, baselines),
    );
    for (const [{ file }, checking] of checks) {
      const { warnings, outcome } = await withProgress(`Checking ${file}`, checking);
      stop.throwIfAborted();
      if (!outcome) continue;
      for (const warning of warnings) log.info(`${file}: warning: ${warning}`);
      outcomes.push(outcome);
      if (!flags.json) print(reword(describe(outcome).join('\n'), 'terminal'));
    }
  });
  if (outcomes.length === 0) {
    const message = `There is no .dsp file with a process, and no song, in ${sayList(files)}.`;
    throw new Failure('not_found', message, 'Check the path; hidden folders are passed over.');
  }
  if (flags.json) print(JSON.stringify(outcomes, null, 2));
  return outcomes.every(({ ok }) => ok) ? 0 : 1;
};

/** Starts the work on each item in order, with at most `most` under way. It must not reject. */
function startInTurn<Item, Result>(
  items: Item[],
  most: number,
  work: (item: Item) => Promise<Result>,
): [Item, Promise<Result>][] {
  const starts: (() => void)[] = [];
  let started = 0;
  const startNext = () => starts[started++]?.();
  const results = items.map((item): [Item, Promise<Result>] => [
    item,
    new Promise<void>((start) => starts.push(start)).then(() => work(item)).finally(startNext),
  ]);
  for (let slot = 0; slot < most; slot++) startNext();
  return results;
}

async function checkFile(
  engine: LocalEngine,
  target: Target,
  take: Take,
  baselines: Baselines | null,
) {
  const { file } = target;
  const warnings: string[] = [];
  const judge = async (signal: AbortSignal): Promise<Outcome | null> => {
    const compiled = await compileFile(engine, target, signal);
    if (!compiled) return null;
    const { diagnostics, playable } = compiled;
    warnings.push(...compiled.warnings);
    if (compiled.song) {
      const { checkSongFile } = await import('./song');
      const heard = await checkSongFile(engine, file, compiled.song, baselines !== null, signal);
      warnings.push(...heard.warnings);
      return heard.report
        ? conclude(heard.report, heard.audio, signal)
        : { file, ok: false, diagnostics: heard.diagnostics };
    }
    if (!playable) return { file, ok: diagnostics.length === 0, diagnostics };
    const prepared = await resolveListenTake(playable.sounds, playable.patch, checkTake(take));
    const outputs = { samples: baselines !== null };
    const { report, audio } = await listenToTake(
      engine.render,
      prepared,
      outputs,
      { signal },
      playable.compileDouble,
    );
    return conclude(report, audio, signal);
  };
  const conclude = async (
    report: Report,
    audio: Audio | null | undefined,
    signal: AbortSignal,
  ): Promise<Outcome> => {
    const baseline = audio && (await baselines?.check(target, report, audio, signal));
    const ok =
      report.issues.every(({ severity }) => severity !== 'severe') &&
      baseline?.status !== 'changed' &&
      baseline?.status !== 'missing';
    return { file, ok, diagnostics: [], report, ...(baseline && { baseline }) };
  };
  const outcome = await engine.withTimeout(file, judge).catch((thrown: unknown): Outcome => {
    return { file, ok: false, diagnostics: [], error: Failure.from(thrown).toJSON() };
  });
  return { outcome, warnings };
}

const baselineWords = {
  same: 'matches its baseline',
  changed: 'changed from its baseline',
  missing: 'missing baseline',
  written: 'baseline written',
};

function describe({ file, ok, diagnostics, report, baseline, error }: Outcome): string[] {
  if (error) return [`${file}: error: ${error.message}`, `  ${error.hint}`];
  if (!report) return ok ? [`${file}: ok`] : diagnostics.map(describeDiagnostic);
  return [
    `${file}: ${ok ? 'ok' : 'failed'}, score ${report.score}. ${report.summary}`,
    ...report.issues.map(({ severity, message, hint }) => `  ${severity}: ${message} ${hint}`),
    ...(baseline ? [`  ${baselineWords[baseline.status]}: ${baseline.summary}`] : []),
  ];
}
