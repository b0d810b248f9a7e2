// The way in to the commands. The contract and the handlers are a script of their own, which the
// editor does not wait for.

import type { Call, RunUnchecked } from '../services/call';
import type { Context } from '../services/context';
import { person } from '../workspace/state';
import type { Run } from './run';
import { draftHandlers } from './typing';

const isDraftCommand = (name: string): name is keyof typeof draftHandlers =>
  Object.hasOwn(draftHandlers, name);

/** Running that script would hold up the first patch, so it waits this long unless it is called. */
const unaskedMs = 400;

/** Loads `run`. Until it is there, typing is served, and other calls wait in their order. */
export function loadRun(app: Context): RunUnchecked {
  let run: RunUnchecked | undefined;
  let loading: Promise<RunUnchecked> | undefined;
  const load = () => (loading ??= import('./run').then(({ createRun }) => (run = createRun(app))));
  // Each call that waits is told of a failure.
  setTimeout(() => void load().catch(() => undefined), unaskedMs);
  return async (name, args, call) => {
    if (!run && call.actor.kind === 'person' && isDraftCommand(name)) {
      return draftHandlers[name](args as never, call, app);
    }
    return (run ?? (await load()))(name, args, call);
  };
}

/** Runs commands as the person at the page. */
export function asPerson(run: RunUnchecked): Run {
  const ignore = () => undefined;
  const unchecked = (name: string, args: unknown, call?: Partial<Call>) =>
    run(name, args, {
      actor: person,
      signal: new AbortController().signal,
      files: null,
      attachPicture: ignore,
      reportProgress: ignore,
      ...call,
    });
  return unchecked;
}
