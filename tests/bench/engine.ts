import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { assemblyScript } from '../../scripts/assemblyscript';

/** Parts of the engine as a script that defines `famulus`. Playwright cannot import their wasm. */
export async function engineScript(): Promise<string> {
  const entry = fileURLToPath(new URL('in-page.ts', import.meta.url));
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [assemblyScript()],
    build: { lib: { entry, name: 'famulus', formats: ['iife'] }, write: false, target: 'es2023' },
  });
  return output[0].code;
}

/** The same parts, in this process. */
export async function importEngine() {
  const module = `${await engineScript()}\nexport default famulus;`;
  return (await import(`data:text/javascript,${encodeURIComponent(module)}`)).default;
}
