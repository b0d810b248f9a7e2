import { Failure } from '../../shared/contract/errors';
import { unknownCommand } from '../../shared/contract/protocol';
import {
  isToolName,
  tools,
  type Args,
  type Reply,
  type ToolName,
} from '../../shared/contract/tools';
import { person } from '../workspace/state';
import type { Call, RunUnchecked } from '../services/call';
import type { Context } from '../services/context';
import { handlers } from './handlers';
import { describeCall, describeFailedCall } from '../services/narrate';
import { validate } from './validate';

type AnyHandler = (args: unknown, call: Call, app: Context) => object | Promise<object>;

/** The one command path. A handler starts in its caller's tick, which drafts and notes rely on. */
export function createRun(app: Context): RunUnchecked {
  const { activity } = app;
  return async (name, args, call) => {
    const { actor } = call;
    try {
      if (!isToolName(name)) throw unknownCommand(name);
      call.signal.throwIfAborted();
      const before = activity.get();
      const valid = validate(name, tools[name], args);
      const reply = await (handlers[name] as AnyHandler)(valid, call, app);
      const told = !activity.steppedSince(before, actor) && describeCall(name, actor, valid, reply);
      if (told) activity.add(actor, told);
      return reply;
    } catch (thrown) {
      const failure = Failure.from(thrown);
      const told = isToolName(name) && describeFailedCall(name, actor, failure);
      if (told) activity.add(actor, told, true);
      throw failure;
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
