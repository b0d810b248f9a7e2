import { loadQuickJs, runScript } from '../../shared/engine/song/script';
import { serve } from '../../shared/engine/workers/port';

const scriptApi = { runScript, load: () => loadQuickJs().then(() => undefined) };
export type ScriptApi = typeof scriptApi;

serve(scriptApi);
