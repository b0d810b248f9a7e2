import { openApp } from '../../support/app';

/** A workspace in which `code` is the active patch. */
export async function openWith(code: string, services = {}) {
  const opened = await openApp(services);
  const { errors } = await opened.call('submit', { code: `import("stdfaust.lib");\n${code}` });
  if (errors) throw new Error(errors);
  return opened;
}

/** The same, as just the means to call its tools. */
export const withPatch = async (code: string, services = {}) =>
  (await openWith(code, services)).call;
