import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '../../shared/cell';
import { Failure } from '../../shared/errors';
import { grantAccess } from '../files/access';
import { log } from '../log';
import type { Tab } from './tab';

const handOverMs = 120_000;

/**
 * Merges the headless tab's work into the person's, overwriting nothing. It never rejects: if it
 * fails, the work stays in the headless profile and the person is told.
 */
export async function handOver(headless: Tab, person: Tab): Promise<void> {
  const signal = AbortSignal.timeout(handOverMs);
  let folder: string | undefined;
  try {
    await until(headless.callsInProgress, (count) => count === 0, signal);
    folder = await mkdtemp(join(tmpdir(), 'famulus-handover-'));
    const path = join(folder, 'workspace.zip');
    const access = await grantAccess([{ path, use: 'write' }], null);
    const command = { args: { path }, client: 'headless tab', signal };
    await headless.call({ ...command, name: 'export_workspace' }, access);
    await person.call({ ...command, name: 'load' }, access);
  } catch (error) {
    const text =
      `The work of the headless tab could not be brought over: ${Failure.from(error).message} ` +
      'It is still in the headless profile; see "Two workspaces" in docs/assistants.md.';
    log.info(text);
    person.channel.send({ type: 'notice', text });
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true }).catch(() => null);
  }
}
