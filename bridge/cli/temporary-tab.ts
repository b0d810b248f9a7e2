import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Args, Reply, ToolName } from '../../shared/contract/tools';
import { startHost } from '../host';
import { portTaken } from '../join/identify';
import { defaults } from '../options';
import type { Invocation } from './command';
import { withProgress } from './progress';

/** No client gives up here, so the tab's own limits end a call before this does. */
const patientMs = 30 * 60_000;

/** `doing` names the step in the progress that a slow call shows. */
export type CallTool = <Name extends ToolName>(
  name: Name,
  args: Args<Name>,
  doing: string,
) => Promise<Reply<Name>>;

/** Lends a throwaway Famulus: a headless tab on a port and a profile that nobody else knows. */
export async function withTemporaryTab<T>(
  { options, flags, stop }: Invocation,
  work: (ask: CallTool) => Promise<T>,
): Promise<T> {
  const dataDir = await mkdtemp(join(tmpdir(), 'famulus-'));
  const host = await startHost({
    ...defaults,
    port: 0,
    token: randomUUID(),
    tab: 'headless',
    dataDir,
    autoRender: false,
    files: options.files,
    debug: options.debug,
    callMs: flags['request-timeout'] === undefined ? patientMs : options.callMs,
  });
  try {
    if (!host) throw portTaken(0);
    return await work(<Name extends ToolName>(name: Name, args: Args<Name>, doing: string) =>
      withProgress(doing, async (onProgress) => {
        const command = { name, args, client: 'famulus', signal: stop, onProgress };
        return (await host.relay.call(command)).result as Reply<Name>;
      }),
    );
  } finally {
    await host?.close();
    await rm(dataDir, { recursive: true, force: true, maxRetries: 5 });
  }
}
