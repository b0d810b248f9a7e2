import type { orbitTools } from '../../shared/contract/tools/orbit';
import type { Handlers } from '../services/context';
import { withChanges } from '../workspace/changes';
import { requireSession } from '../workspace/sessions';

/** Stores where a patch's dots lie in the Orbit view. */
export const orbitHandlers: Handlers<typeof orbitTools> = {
  async arrange_orbit({ filename, orbit }, _call, { store }) {
    await store.commit((workspace) => {
      requireSession(workspace, { filename });
      return withChanges(workspace, [['orbits', filename, orbit]]);
    });
    return { filename };
  },
};
