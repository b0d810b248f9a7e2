import type { Progress } from '../../shared/contract/protocol';

const clearLine = '\r\x1b[K';

/** Says on stderr that slow work goes on: in one line on a terminal, else in a line every 5 s. */
export async function withProgress<T>(
  doing: string,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  const started = Date.now();
  let share = '';
  const show = () => {
    const line = `${doing}… ${share}${Math.round((Date.now() - started) / 1000)} s`;
    stderr.write(stderr.isTTY ? clearLine + line : `${line}\n`);
  };
  const timer = setInterval(show, stderr.isTTY ? 1_000 : 5_000);
  try {
    return await work(({ done, total }) => (share = `${Math.round((100 * done) / total)}%, `));
  } finally {
    clearInterval(timer);
    if (stderr.isTTY) stderr.write(clearLine);
  }
}
