import type { Diagnostic as Mark } from '@codemirror/lint';
import type { Line, Text } from '@codemirror/state';
import type { Diagnostic } from '../../../shared/contract/tools/fields';
import { forPerson } from '../kit/for-person';

const names = /[A-Za-z_][\w.]*\w|[A-Za-z]/g;

/** An error in another file stands on the line that names that file. */
function findErrorLine(doc: Text, filename: string, { file, line }: Diagnostic): Line {
  if (file === filename) return doc.line(Math.max(1, Math.min(line, doc.lines)));
  return doc.lineAt(Math.max(0, doc.toString().indexOf(`"${file}"`)));
}

/** The compiler gives no columns, but where it calls a name unknown, that name is the place. */
function findUnknownName(line: Line, message: string): { from: number; to: number } | undefined {
  const name = /undefined symbol\W+([\w.]*\w)/i.exec(message)?.[1];
  const found = [...line.text.matchAll(names)].find(
    ([written]) => written === name || written.endsWith(`.${name ?? ''}`),
  );
  return found && { from: line.from + found.index, to: line.from + found.index + found[0].length };
}

/** A compiler's diagnostic as an underline, with the fix where its hint names one. */
export function underlineDiagnostic(doc: Text, filename: string, diagnostic: Diagnostic): Mark {
  const { file, message, hint } = diagnostic;
  const line = findErrorLine(doc, filename, diagnostic);
  const name = file === filename ? findUnknownName(line, message) : undefined;
  const meant = name && /did you mean\W+([\w.]*\w)/i.exec(hint)?.[1];
  const where = file === filename ? '' : `${file}, line ${diagnostic.line}: `;
  const text = `${where}${message}\n${hint}`.trim();
  return {
    ...(name ?? { from: line.from + Math.max(0, line.text.search(/\S/)), to: line.to }),
    severity: 'error',
    message: text,
    renderMessage: () => document.createTextNode(forPerson(text)),
    actions: meant
      ? [
          {
            name: `Use ${meant}`,
            apply: (view, from, to) => view.dispatch({ changes: { from, to, insert: meant } }),
          },
        ]
      : [],
  };
}
