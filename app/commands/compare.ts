import type { compareTools, Side } from '../../shared/contract/tools/compare';
import type { Take } from '../../shared/contract/tools/take';
import type { Call } from '../services/call';
import { compareSides } from '../services/compare';
import type { Context, Handlers } from '../services/context';

export const compareHandlers: Handlers<typeof compareTools> = {
  async compare({ image, ...sides }, call, app) {
    const { reply, picture } = await compareSides(app, sides, call, image ? 'picture' : 'neither');
    if (picture) call.attachPicture(picture);
    return reply;
  },
};

/** `compare` for the studio: with the charts, and the samples of each side and of the residual. */
export const compareWithAudio = (sides: Take & { a: Side; b: Side }, call: Call, app: Context) =>
  compareSides(app, sides, call, 'studio');
