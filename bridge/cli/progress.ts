const clearLine = '\r\x1b[K';

/** Says on stderr that slow work goes on: in one line on a terminal, else in a line every 5 s. */
export async function withProgress<T>(
  doing: string | (() => string),
  work: Promise<T>,
): Promise<T> {
  const { stderr } = process;
  const started = Date.now();
  const show = () => {
    const line = `${typeof doing === 'string' ? doing : doing()}… ${Math.round((Date.now() - started) / 1000)} s`;
    stderr.write(stderr.isTTY ? clearLine + line : `${line}\n`);
  };
  const timer = setInterval(show, stderr.isTTY ? 1_000 : 5_000);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    if (stderr.isTTY) stderr.write(clearLine);
  }
}
