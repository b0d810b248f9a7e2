import { join } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import type { BuiltPlugin } from '../../shared/contract/tools/plugin';
import type { Access } from '../files/access';
import { isExposed, type Options } from '../options';
import { buildPlugin, parseSpec, type BuildRequest } from './build';

/** A tab's request: the export's folder, what its call may reach, and the spec as JSON. */
export interface TabBuild extends Pick<BuildRequest, 'formats' | 'signal' | 'onProgress'> {
  path: string;
  access: Access;
  spec: Uint8Array;
}

/** Builds for a tab, unless this Famulus was confined or opened to other machines. */
export async function buildForTab(options: Options, request: TabBuild): Promise<BuiltPlugin[]> {
  if (options.files.length > 0 || isExposed(options)) {
    throw new Failure(
      'forbidden',
      'A Famulus that runs with --files, --public or --host starts no compiler.',
      'Build the folder with the two commands in its README.md.',
    );
  }
  const { path, access, spec, ...rest } = request;
  await access.locate(path, 'write');
  return buildPlugin(parseSpec(new TextDecoder().decode(spec)), {
    ...rest,
    system: { platform: process.platform, env: process.env, dataDir: options.dataDir },
    locate: (name) => access.locate(join(path, name), 'write'),
  });
}
