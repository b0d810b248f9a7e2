import { limits } from '../../../contract/limits';
import type { Diagnostic } from '../../../contract/tools/fields';
import { sayClauses, sayList } from '../../../contract/wording';
import { programName, type FaustInstance, type FaustError } from '../faust/instance';
import type { Imports } from '../imports';
import type { StandardModules } from '../library/scope';
import type { Rejection, Source } from '../service';
import { outline } from '../syntax/outline';
import { blameArguments, blameEmptyCall, findFedUsage } from './arguments';
import { explainCause, type Cause } from './causes';
import { explainUndefinedName, noProcess, unknownInLibrary } from './names';
import {
  findTokens,
  importedTexts,
  userText,
  type Context,
  type Place,
  type UserText,
} from './places';
import { explainSyntaxError, findRefusedToken } from './syntax';
import { traceStages, type Stage } from './trace';
import { explainWiringError } from './wiring';

/** A run of the compiler that failed. */
export interface FailedCompile {
  error: FaustError;
  source: Source;
  /** The definition that was being compiled. */
  entry: string;
  imports: Imports;
  standard: StandardModules;
  faust: FaustInstance;
  /** Whether the program may be run again to find the line or the cause. */
  mayRerun: boolean;
  /** Compiles another source in the same way, and gives its error. */
  rerun: (source: Source) => Promise<FaustError | null>;
}

const messageChars = 600;

/** Turns the compiler's complaint into a diagnostic on a line of the user's own. */
export async function diagnose(failed: FailedCompile): Promise<Rejection> {
  const { file, line, message, hint } = await blameHiding(failed, await explain(failed));
  const diagnostic = { file, line, message: truncate(message, messageChars), hint };
  const errors = `${file}:${line} : ERROR : ${diagnostic.message}\n${hint}`;
  return {
    ok: false,
    errors: truncate(errors, limits.compilerMessageChars),
    diagnostics: [diagnostic],
  };
}

async function explain(failed: FailedCompile): Promise<Diagnostic> {
  const { error, source, imports, entry } = failed;
  const main = userText(source.filename, source.code);
  const imported = importedTexts(source, imports);
  const texts = [main, ...imported];
  const textOf = (name: string) => imported.find(({ file }) => file === imports.resolved.get(name));

  const { file, line, complaint } = parseMessage(error.message);
  const named = file === programName ? main : textOf(file);
  const reported = named && line > 0 ? { file: named.file, line } : undefined;
  const definition = outline(main.code).definitions.find(({ name }) => name === entry);
  const fallback = { file: main.file, line: definition?.line ?? 1 };
  const context = { ...failed, texts };

  if (named && complaint.startsWith('syntax error')) {
    const at = await findRefusedToken(failed.faust, named, line);
    return blameEmptyCall(context, named, at) ?? explainSyntaxError(named, { line, at }, complaint);
  }

  const name = undefinedNameIn(complaint);
  if (name === entry && !definition) return { ...fallback, ...noProcess(main) };
  const misnamed = name && explainUndefinedName(name, reported, context);
  if (misnamed) return misnamed;
  if (name) return { ...(reported ?? fallback), ...unknownInLibrary(name, file, context) };

  const missing = /^unable to open file (.*)/.exec(complaint)?.[1];
  if (missing !== undefined) return { ...fallback, ...missingFile(missing, texts, failed) };

  const wiring = explainWiringError(complaint);
  const cause: Cause = wiring ?? explainCause(error, complaint, texts);
  const { message, hint, place = reported, ofConstants = false } = cause;
  if (place && !cause.ofArguments) return { file: place.file, line: place.line, message, hint };

  const traced = failed.mayRerun && !place ? await traceStages(failed, texts) : undefined;
  const isSame = traced?.error && errorSignature(traced.error) === errorSignature(error);
  const stage = isSame ? traced.culprit : undefined;
  // A function's stage may fail for what a caller gave it, so the whole entry comes next.
  const from = [...(stage ? [stage] : []), { file: main.file, tokens: definition?.body ?? [] }];
  const helps = (changed: UserText) => isMendedBy(changed, context, stage);
  const miscalled = await blameArguments(context, from, { ofConstants, helps });
  if (miscalled) return miscalled;

  const usage = wiring && stage?.link?.text === wiring.operator && findFedUsage(context, stage);
  return {
    ...(place ?? (stage ? locateStage(stage, wiring?.operator) : fallback)),
    message,
    hint: usage ? `${hint} Usage: ${usage}` : hint,
  };
}

/** Whether the stage that failed now passes, whatever fails later; without one, whether all compiles. */
async function isMendedBy(
  changed: UserText,
  failed: FailedCompile & Context,
  stage: Stage | undefined,
): Promise<boolean> {
  const { source } = failed;
  if (stage) {
    const texts = failed.texts.map((text) => (text.file === changed.file ? changed : text));
    const { error, finished } = await traceStages(failed, texts);
    return !error || finished.has(stage.key);
  }
  const mended =
    changed.file === source.filename
      ? { ...source, code: changed.code }
      : { ...source, files: { ...source.files, [changed.file]: changed.code } };
  return failed.rerun(mended).then(
    (error) => !error,
    () => false,
  );
}

const undefinedNameIn = (complaint: string) =>
  /^undefined symbol : (\w+)|^BoxIdent\[(\w+)\] is defined here/.exec(complaint)?.slice(1).join('');

/** Names the user's libraries that hide standard ones, unless the error is the same without them. */
async function blameHiding(failed: FailedCompile, diagnostic: Diagnostic): Promise<Diagnostic> {
  const { error, imports, source, standard } = failed;
  const { complaint } = parseMessage(error.message);
  const name = undefinedNameIn(complaint);
  const lacking = imports.hiding.filter((it) =>
    standard(it.standard)?.entries.some((entry) => entry.name === name),
  );
  const hiding = lacking.length > 0 ? lacking : imports.hiding;
  if (hiding.length === 0 || complaint.startsWith('syntax error')) return diagnostic;

  let isCertain = lacking.length > 0;
  if (!isCertain && failed.mayRerun) {
    const files = Object.entries(source.files).filter(([file]) =>
      hiding.every(({ path }) => path !== file),
    );
    const without = await failed
      .rerun({ ...source, files: Object.fromEntries(files) })
      .catch(() => null);
    if (without && parseMessage(without.message).complaint === complaint) return diagnostic;
    isCertain = !without;
  }
  const facts = sayClauses(
    hiding.map((it) => `your ${it.path} hides the standard ${it.standard}`),
    3,
  );
  const fix = `Rename or delete ${sayList(
    hiding.map(({ path }) => path),
    3,
  )}`;
  return {
    ...diagnostic,
    message: `${truncate(diagnostic.message, messageChars / 2)} (${facts})`,
    hint: isCertain
      ? `${fix}, so that Faust's own is used again.`
      : `${diagnostic.hint} ${fix} if Faust's own is meant.`,
  };
}

/** The forms are `f:3 : ERROR : …`, `f:3 ERROR : …`, `ERROR : [file f : 3] : …` and `ERROR : …`. */
function parseMessage(raw: string): { file: string; line: number; complaint: string } {
  const located =
    /^ERROR : \[file (.*?) : (-?\d+)\] : |^(?!ERROR : )(.*?):(-?\d+) (?:: )?ERROR : /.exec(raw);
  return {
    file: located?.[1] ?? located?.[3] ?? '',
    line: Number(located?.[2] ?? located?.[4] ?? 0),
    complaint: raw
      .slice(located?.[0].length)
      .replace(/^ERROR : /, '')
      .trim(),
  };
}

/** Enough of an error to know it again when the names in it have changed. */
function errorSignature({ kind, message }: FaustError): string {
  const { complaint } = parseMessage(message);
  return [kind, complaint.slice(0, 16), ...(complaint.match(/^has .*/gm) ?? [])].join();
}

function locateStage({ file, first, link }: Stage, operator: string | undefined): Place {
  return { file, line: (link && link.text === operator ? link : first).line };
}

function missingFile(name: string, texts: UserText[], { imports }: FailedCompile) {
  const missing = imports.missing('source').find(({ reference }) => reference.name === name);
  const uses = findTokens(texts, ({ text }) => text === `"${name}"`);
  const use = uses.find(({ file }) => file === missing?.reference.from) ?? uses[0];
  const isUrl = /^\w+:\/\//.test(name);
  return {
    ...(use && { file: use.file, line: use.line }),
    message: isUrl ? 'a library cannot be imported from a URL' : `unable to open file ${name}`,
    hint: 'Add the file with load or submit, and import it by its filename.',
    ...(!isUrl && missing?.explain()),
  };
}

function truncate(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
