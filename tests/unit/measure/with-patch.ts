import { openApp } from '../../support/app';

/** A workspace in which `code` is the active patch. */
export async function withPatch(code: string, services = {}) {
  const opened = await openApp(services);
  const { errors } = await opened.call('submit', { code: `import("stdfaust.lib");\n${code}` });
  if (errors) throw new Error(errors);
  return opened.call;
}
