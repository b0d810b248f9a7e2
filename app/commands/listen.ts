import type { listenTools } from '../../shared/contract/tools/listen';
import type { Handlers } from '../services/context';
import { listenWithProbes } from '../services/probes';

export const listenHandlers: Handlers<typeof listenTools> = {
  async listen({ image, probe, ...take }, call, app) {
    const outputs = { wav: true, picture: image };
    const { report, picture } = await listenWithProbes(app, take, probe, call, outputs);
    if (picture) call.attachPicture(picture);
    return report;
  },
};
