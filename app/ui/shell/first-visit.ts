import type { Context } from '../../services/context';
import { welcome } from '../../services/welcome';
import { fetchExample } from '../../services/examples';

/** A workspace that was never written gets a patch to play. Without one the studio still starts. */
export async function addWelcomePatch(app: Pick<Context, 'store' | 'texts'>): Promise<void> {
  if (app.store.get().version > 0) return;
  await fetchExample('welcome.dsp')
    .then((code) => welcome(app, code))
    .catch(() => undefined);
}
