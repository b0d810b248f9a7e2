import { withHead } from '../workspace/changes';
import { withVersion } from '../workspace/versions';
import { select } from '../workspace/selection';
import { person } from '../workspace/state';
import type { Context } from './context';

/** Opens a first patch on the Run view. Nobody made it, so it is no undo step. */
export async function welcome(
  { store, texts }: Pick<Context, 'store' | 'texts'>,
  code: string,
): Promise<void> {
  const sha1 = await texts.put(code);
  const version = { filename: 'welcome.dsp', sha1, label: 'to start with', compiles: true };
  const at = Date.now();
  await store.commit((workspace) => {
    const filled = withVersion(workspace, version, { actor: { ...person, name: 'Famulus' }, at });
    return withHead(select(filled, version, at), { view: 'run' });
  });
}
