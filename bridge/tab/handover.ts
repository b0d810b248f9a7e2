import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { Args, Reply } from '../../shared/contract/tools';
import { grantAccess } from '../files/access';
import { log } from '../log';
import type { Tab } from './tab';

const handOverMs = 120_000;

type Step = 'export_workspace' | 'merge_workspace';

/**
 * Merges the headless tab's new work into the person's, overwriting nothing. The archive stays in
 * the headless profile, to tell the next hand-over what is new. It never rejects: if it fails, the
 * work stays in that profile and the person is told.
 */
export async function handOver(headless: Tab, person: Tab, profile: string): Promise<void> {
  const signal = AbortSignal.timeout(handOverMs);
  const [path, since] = [join(profile, 'handing-over.zip'), join(profile, 'handed-over.zip')];
  const ask = async <Name extends Step>(tab: Tab, name: Name, args: Args<Name>) => {
    const paths = [
      { path, use: 'write' },
      { path: since, use: 'read' },
    ] as const;
    const command = { name, args, client: 'headless tab', signal };
    return (await tab.call(command, await grantAccess(paths, null))).result as Reply<Name>;
  };
  const tell = (text: string) => {
    log.info(text);
    person.channel.send({ type: 'notice', text });
  };

  try {
    await until(headless.callsInProgress, (count) => count === 0, signal);
    await rm(path, { force: true });
    const exported = await ask(headless, 'export_workspace', { path });
    const merged = await ask(person, 'merge_workspace', { path, since });
    const warnings = [...exported.warnings, ...merged.warnings];
    if (warnings.length > 0) tell(`The headless tab's work is here now. ${warnings.join(' ')}`);
    await rename(path, since).catch((error: unknown) => log.info(String(error)));
  } catch (error) {
    tell(
      `The work of the headless tab could not be brought over: ${Failure.from(error).message} ` +
        'It is still in the headless profile; see "Two workspaces" in docs/guide/assistants.md.',
    );
  }
}
