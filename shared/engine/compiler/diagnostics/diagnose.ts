import { limits } from '../../../contract/limits';
import { nearestNames } from '../../../contract/nearest';
import type { Diagnostic } from '../../../contract/tools/fields';
import { programName, type FaustInstance, type FaustError } from '../faust/instance';
import type { Imports } from '../imports';
import type { StandardModules } from '../library/scope';
import type { Rejection, Source } from '../service';
import { outline } from '../syntax/outline';
import { explainCause } from './causes';
import { explainUndefinedName } from './names';
import { findTokens, importedTexts, userText, type Place, type UserText } from './places';
import { explainSyntaxError } from './syntax';
import { findFailingStage, type Stage } from './trace';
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
  /** Whether the program may be run again to find the line. */
  mayTrace: boolean;
}

const messageChars = 400;

/** Turns the compiler's complaint into a diagnostic on a line of the user's own. */
export async function diagnose(failed: FailedCompile): Promise<Rejection> {
  const { file, line, message, hint } = await explain(failed);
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
  const entryLine = outline(main.code).definitions.find(({ name }) => name === entry)?.line;
  const fallback = { file: main.file, line: entryLine ?? 1 };

  if (named && complaint.startsWith('syntax error'))
    return explainSyntaxError(named, line, complaint);

  const name = /^undefined symbol : (\w+)|^BoxIdent\[(\w+)\] is defined here/
    .exec(complaint)
    ?.slice(1)
    .join('');
  if (name === entry && entryLine === undefined) return { ...fallback, ...noProcess(main) };
  const misnamed = name && explainUndefinedName(name, reported, { ...failed, texts });
  if (misnamed) return misnamed;
  if (name) return { ...(reported ?? fallback), ...unknownInLibrary(name, file) };

  const missing = /^unable to open file (.*)/.exec(complaint)?.[1];
  if (missing !== undefined) return { ...fallback, ...missingFile(missing, texts, failed) };

  const wiring = explainWiringError(complaint);
  const cause = wiring ?? explainCause(error, complaint, texts);
  let place = ('place' in cause ? cause.place : undefined) ?? reported;
  if (!place && failed.mayTrace) {
    const traced = await findFailingStage(failed.faust, main, entry, textOf);
    if (traced && errorSignature(traced.error) === errorSignature(error))
      place = locateStage(traced.culprit, wiring?.operator);
  }
  return { ...(place ?? fallback), message: cause.message, hint: cause.hint };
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

function noProcess({ code }: UserText) {
  const [similar] = nearestNames(
    'process',
    outline(code).definitions.map(({ name }) => name),
  );
  return {
    message: 'undefined symbol : process',
    hint: similar
      ? `Rename ${similar} to process, which is what a patch plays.`
      : 'A patch plays what it defines as process, such as process = os.osc(440) * 0.1;',
  };
}

function unknownInLibrary(name: string, file: string) {
  return {
    message: `undefined symbol : ${name}${file ? `, in ${file}` : ''}`,
    hint: 'If a library of yours has the name of a standard one, it must define all that the other libraries use from it.',
  };
}

function missingFile(name: string, texts: UserText[], { source, faust }: FailedCompile) {
  const [use] = findTokens(texts, ({ text }) => text === `"${name}"`);
  const [similar] = nearestNames(name, [
    ...Object.keys(source.files),
    ...faust.files.standardNames(),
  ]);
  const isUrl = /^\w+:\/\//.test(name);
  return {
    ...(use && { file: use.file, line: use.line }),
    message: isUrl ? 'a library cannot be imported from a URL' : `unable to open file ${name}`,
    hint: `${similar ? `Did you mean "${similar}"? If not, add` : 'Add'} the file to the workspace, and import it by its filename.`,
  };
}

function truncate(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
