import type { orbitTools } from '../../shared/contract/tools/orbit';
import { withChanges } from '../workspace/changes';
import { requireSession } from '../workspace/sessions';
import type { Handlers } from '../services/context';

export const orbitHandlers: Handlers<typeof orbitTools> = {
  async arrange_orbit({ filename, orbit }, _call, { store }) {
    await store.commit((workspace) => {
      requireSession(workspace, { filename });
      return withChanges(workspace, [['orbits', filename, orbit]]);
    });
    return { filename };
  },
};
