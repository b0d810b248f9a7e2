import { Failure } from '../../shared/errors';
import { isToolName, tools, type Args, type Reply, type ToolName } from '../../shared/tools';
import { person } from '../workspace/state';
import type { Call, RunUnchecked } from './call';
import type { Context } from './context';
import { handlers } from './handlers';
import { validate } from './validate';

type AnyHandler = (args: unknown, call: Call, app: Context) => object | Promise<object>;

/** The one command path. A handler starts in its caller's tick, which drafts and notes rely on. */
export function createRun(app: Context): RunUnchecked {
  return async (name, args, call) => {
    try {
      if (!isToolName(name)) {
        throw new Failure(
          'op_unknown',
          `There is no command ${JSON.stringify(name.slice(0, 80))}.`,
          `The commands are ${Object.keys(tools).join(', ')}.`,
        );
      }
      call.signal.throwIfAborted();
      return await (handlers[name] as AnyHandler)(validate(name, tools[name], args), call, app);
    } catch (thrown) {
      throw Failure.from(thrown);
    }
  };
}

/** The same path, typed by the contract, for the studio's buttons and keys. */
export type Run = <Name extends ToolName>(
  name: Name,
  args: Args<Name>,
  call?: Partial<Call>,
) => Promise<Reply<Name>>;

export function asPerson(run: RunUnchecked): Run {
  const ignore = () => undefined;
  return <Name extends ToolName>(name: Name, args: Args<Name>, call?: Partial<Call>) =>
    run(name, args, {
      actor: person,
      signal: new AbortController().signal,
      files: null,
      attachPicture: ignore,
      reportProgress: ignore,
      ...call,
    }) as Promise<Reply<Name>>;
}
