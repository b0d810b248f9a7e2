import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The resident memory of a process and of all that it has started. */
export async function familyMb(pid: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const processes = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/ +/).map(Number));
  const sum = (parent) =>
    processes.reduce(
      (kb, [id, ppid, rss]) => kb + (id === parent ? rss : ppid === parent ? sum(id) : 0),
      0,
    );
  return sum(pid) / 1024;
}
