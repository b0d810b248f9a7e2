import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Args, Reply, ToolName } from '../../shared/contract/tools';
import { startHost } from '../host';
import { portTaken } from '../join/identify';
import { defaults } from '../options';
import type { Invocation } from './command';

/** No client gives up here, so the tab's own limits end a call before this does. */
const longestCallMs = 30 * 60_000;

/** A Famulus of its own: a headless tab on a port and a profile that nobody else knows. */
export interface TemporaryTab {
  /** The first call starts the browser. */
  call<Name extends ToolName>(name: Name, args: Args<Name>): Promise<Reply<Name>>;
  /** A folder that the tab may write to, and that `close` removes. */
  folder: string;
  close(): Promise<void>;
}

export async function openTemporaryTab({ options, stop }: Invocation): Promise<TemporaryTab> {
  const folder = await mkdtemp(join(tmpdir(), 'famulus-'));
  const host = await startHost({
    ...defaults,
    port: 0,
    token: randomUUID(),
    tab: 'headless',
    dataDir: folder,
    autoRender: false,
    files: options.files.length > 0 ? [...options.files, folder] : [],
    debug: options.debug,
    callMs: longestCallMs,
  });
  return {
    folder,
    async call<Name extends ToolName>(name: Name, args: Args<Name>) {
      if (!host) throw portTaken(0);
      const command = { name, args, client: 'famulus', signal: stop, onProgress: () => undefined };
      return (await host.relay.call(command)).result as Reply<Name>;
    },
    async close() {
      await host?.close();
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
