import { ensureBrowser, ensureBuilt } from '../../scripts/setup.js';

/** Tests run on a current production build, and the bridge uses the same browser as they do. */
export default async function globalSetup() {
  ensureBuilt();
  process.env.FAMULUS_CHROME = await ensureBrowser();
}
