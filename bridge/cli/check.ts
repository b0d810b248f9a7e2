import { Failure, type FailureData } from '../../shared/contract/errors';
import type { Diagnostic } from '../../shared/contract/tools/fields';
import type { Report } from '../../shared/contract/tools/report';
import type { Take } from '../../shared/contract/tools/take';
import { print, type CliCommand } from './command';
import { UsageError } from './flags';
import { describeDiagnostic, loadSource } from './source';
import { parseTake } from './take';
import { withTemporaryTab, type CallTool } from './temporary-tab';

interface Outcome {
  file: string;
  ok: boolean;
  diagnostics: Diagnostic[];
  /** Absent for a library, which has no sound. */
  report?: Omit<Report, 'path' | 'url'>;
  error?: FailureData;
}

export const check: CliCommand = async (invocation) => {
  const { files, flags, stop } = invocation;
  if (files.length === 0) throw new UsageError('check takes files: famulus check FILE.dsp…');
  const take = parseTake(flags);
  const outcomes: Outcome[] = [];
  await withTemporaryTab(invocation, async (ask) => {
    for (const file of files) {
      await undoEverything(ask);
      const outcome = await checkFile(ask, file, take);
      stop.throwIfAborted();
      outcomes.push(outcome);
      if (!flags.json) print(describe(outcome).join('\n'));
    }
  });
  if (flags.json) print(JSON.stringify(outcomes, null, 2));
  return outcomes.every(({ ok }) => ok) ? 0 : 1;
};

/** A file must not pass thanks to a library that the one before it brought. */
async function undoEverything(ask: CallTool): Promise<void> {
  const { total } = await ask('get_history', {}, 'Starting the browser');
  for (let step = 0; step < total; step++) await ask('undo', {}, 'Clearing up');
}

async function checkFile(ask: CallTool, file: string, take: Take): Promise<Outcome> {
  try {
    const { errors, diagnostics, outputs } = await loadSource(ask, file);
    if (errors || outputs === undefined) return { file, ok: !errors, diagnostics };
    // The WAV's address ends with this command, so it is left out.
    const { path, url, ...report } = await ask(
      'listen',
      { ...take, image: false },
      `Playing ${file}`,
    );
    const ok = report.issues.every(({ severity }) => severity !== 'severe');
    return { file, ok, diagnostics, report };
  } catch (error) {
    return { file, ok: false, diagnostics: [], error: Failure.from(error).toJSON() };
  }
}

function describe({ file, ok, diagnostics, report, error }: Outcome): string[] {
  if (error) return [`${file}: error: ${error.message}`, `  ${error.hint}`];
  if (!report) return ok ? [`${file}: ok`] : diagnostics.map(describeDiagnostic);
  return [
    `${file}: ${ok ? 'ok' : 'failed'}, score ${report.score}. ${report.summary}`,
    ...report.issues.map(({ severity, message, hint }) => `  ${severity}: ${message} ${hint}`),
  ];
}
