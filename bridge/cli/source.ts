import { dirname, join } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { filename, type Diagnostic } from '../../shared/contract/tools/fields';
import { log } from '../log';
import type { CallTool } from './temporary-tab';

/** Loads a file and logs what its author should know. Diagnostics name files as they are on disk. */
export async function loadSource(ask: CallTool, file: string) {
  const loaded = await ask('load', { path: file }, `Compiling ${file}`);
  if (!filename.safeParse(loaded.filename).success) {
    throw new Failure('invalid_args', `${file} holds no Faust code.`, 'Give a .dsp file.');
  }
  for (const warning of loaded.warnings) log.info(`${file}: warning: ${warning}`);
  const diagnostics = loaded.diagnostics.map((diagnostic) => ({
    ...diagnostic,
    file: diagnostic.file === loaded.filename ? file : join(dirname(file), diagnostic.file),
  }));
  return { ...loaded, diagnostics };
}

export const describeDiagnostic = ({ file, line, message, hint }: Diagnostic): string =>
  `${file}:${line}: error: ${message}\n  ${hint}`.trimEnd();
