const tailChars = 400;

/** Says how a browser ended, with the last that it wrote to stderr. */
export function describeExit(
  program: string,
  code: number | null,
  signal: string | null,
  stderr: string,
): string {
  const how = signal ? `was ended by ${signal}` : `exited with code ${code ?? 'unknown'}`;
  const lines = stderr.trim().split('\n');
  // A crash names its cause first, and a stack trace follows.
  const said = lines.find((line) => line.includes(':FATAL:'))?.slice(0, tailChars);
  const words = said ?? stderr.trim().slice(-tailChars);
  return `${program} ${how}${words ? `: ${words}` : ', and said nothing.'}`;
}
