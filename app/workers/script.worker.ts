import { loadQuickJs, runScript } from '../../shared/engine/song/script';
import { serve } from '../../shared/engine/workers/port';

const scriptApi = { runScript, load: async () => void (await loadQuickJs()) };
export type ScriptApi = typeof scriptApi;

serve(scriptApi);
