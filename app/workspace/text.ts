import { Failure } from '../../shared/contract/errors';

/** One replacement, as `edit_code` takes it. */
export interface TextEdit {
  find: string;
  replace: string;
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;
const excerpt = (text: string) => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);

/** Assistants write `\n`; a file from Windows keeps its own line ends. */
function inLineEndsOf(code: string, edit: TextEdit): TextEdit {
  if (!code.includes('\r\n') || (edit.find.includes('\n') && code.includes(edit.find))) return edit;
  const crlf = (text: string) => text.replace(/\r?\n/g, '\r\n');
  return { find: crlf(edit.find), replace: crlf(edit.replace) };
}

/** Applies the edits in order. Each `find` must match exactly once in the text so far. */
export function applyEdits(code: string, edits: readonly TextEdit[]): string {
  return edits.reduce((text, edit, index) => {
    const { find, replace } = inLineEndsOf(text, edit);
    const name = `edits[${index}].find ${excerpt(edit.find)}`;
    const at = text.indexOf(find);
    if (at < 0) {
      throw new Failure(
        'not_found',
        `${name} is not in the code, so nothing was changed.`,
        'Read the current text with get_view_content {"view":"dsp"}, and copy it exactly, spaces included. The person may have changed it.',
      );
    }
    const again = text.indexOf(find, at + 1);
    if (again >= 0) {
      throw new Failure(
        'invalid_args',
        `${name} matches more than once (first on lines ${lineAt(text, at)} and ${lineAt(text, again)}), so nothing was changed.`,
        'Add some of the text around it, so that it matches once.',
      );
    }
    return text.slice(0, at) + replace + text.slice(at + find.length);
  }, code);
}

/** Names the span of `after` that differs from `before`: "line 3", "lines 11–12". */
export function changedLines(before: string, after: string): string {
  const [old, lines] = [before.split('\n'), after.split('\n')];
  const shorter = Math.min(old.length, lines.length);
  let top = 0;
  while (top < shorter && old[top] === lines[top]) top++;
  let bottom = 0;
  while (bottom < shorter - top && old.at(-1 - bottom) === lines.at(-1 - bottom)) bottom++;
  const [first, last] = [Math.min(top + 1, lines.length), lines.length - bottom];
  return last > first ? `lines ${first}–${last}` : `line ${first}`;
}
