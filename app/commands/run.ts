import { Failure } from '../../shared/contract/errors';
import { unknownCommand } from '../../shared/contract/protocol';
import {
  isToolName,
  tools,
  type Args,
  type Reply,
  type ToolName,
} from '../../shared/contract/tools';
import { libraryTools } from '../../shared/contract/tools/library';
import { measureTools } from '../../shared/contract/tools/measure';
import { projectTools } from '../../shared/contract/tools/projects';
import { songTools } from '../../shared/contract/tools/songs';
import type { Tool } from '../../shared/contract/tools/tool';
import { describeInvalid } from '../../shared/contract/invalid';
import type { Call, RunUnchecked } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { describeCall, describeFailedCall } from '../services/narrate';
import { SelectionNotices } from '../services/selection-notices';
import { compareHandlers } from './compare';
import { controlHandlers } from './controls';
import { editingHandlers } from './editing';
import { exchangeHandlers } from './exchange';
import { fileHandlers } from './files';
import { historyHandlers } from './history';
import { jobHandlers } from './jobs';
import { listenHandlers } from './listen';
import { noteHandlers } from './notes';
import { presetHandlers } from './presets';
import { orbitHandlers } from './orbit';
import { renderHandlers } from './render';
import { searchHandlers } from './search';
import { sessionHandlers } from './sessions';
import { soundHandlers } from './sounds';
import { spectrumHandlers } from './spectra';
import { studioHandlers } from './studio';
import { transportHandlers } from './transport';
import { viewHandlers } from './views';

type AnyHandler = (args: unknown, call: Call, app: Context) => object | Promise<object>;

/** A family whose code is loaded at its first call, so that other calls need not wait for it. */
function loadOnDemand<Family extends Record<string, Tool>>(
  family: Family,
  load: () => Promise<Handlers<Family>>,
): Handlers<Family> {
  const handle =
    (name: string): AnyHandler =>
    async (...called) =>
      ((await load())[name] as AnyHandler)(...called);
  return Object.fromEntries(
    Object.keys(family).map((name) => [name, handle(name)]),
  ) as Handlers<Family>;
}

const handlers: Handlers<typeof tools> = {
  ...editingHandlers,
  ...listenHandlers,
  ...loadOnDemand(measureTools, async () => (await import('./measure')).measureHandlers),
  ...compareHandlers,
  ...renderHandlers,
  ...searchHandlers,
  ...jobHandlers,
  ...loadOnDemand(songTools, async () => (await import('./songs')).songHandlers),
  ...viewHandlers,
  ...transportHandlers,
  ...controlHandlers,
  ...noteHandlers,
  ...spectrumHandlers,
  ...presetHandlers,
  ...soundHandlers,
  ...loadOnDemand(libraryTools, async () => (await import('./library')).libraryHandlers),
  ...sessionHandlers,
  ...historyHandlers,
  ...exchangeHandlers,
  ...fileHandlers,
  ...loadOnDemand(projectTools, async () => (await import('./projects')).projectHandlers),
  ...orbitHandlers,
};

/** The arguments with their defaults, or an `invalid_args` that shows a call that works. */
function validate(name: string, { input, example }: Tool, args: unknown): Record<string, unknown> {
  const parsed = input.safeParse(args ?? {});
  if (parsed.success) return parsed.data;
  const names = Object.keys(input.shape);
  throw new Failure(
    'invalid_args',
    describeInvalid(parsed.error),
    names.length === 0
      ? `${name} takes no arguments.`
      : `${name} takes ${names.join(', ')}. For example: ${JSON.stringify(example)}`,
  );
}

type StudioHandlers = typeof studioHandlers;
const isStudioCommand = (name: string): name is keyof StudioHandlers =>
  Object.hasOwn(studioHandlers, name);

/** The one command path. A handler starts in its caller's tick, which drafts and notes rely on. */
export function createRun(app: Context): RunUnchecked {
  const { activity } = app;
  const selection = new SelectionNotices(app.store);
  return async (name, args, call) => {
    const { actor } = call;
    try {
      call.signal.throwIfAborted();
      if (actor.kind === 'person' && isStudioCommand(name)) {
        return await (studioHandlers[name] as AnyHandler)(args, call, app);
      }
      if (!isToolName(name)) throw unknownCommand(name);
      const [before, { workspace }] = [activity.get(), app.store];
      const valid = validate(name, tools[name], args);
      const reply = await selection.around(tools[name], valid, call, (call) =>
        (handlers[name] as AnyHandler)(valid, call, app),
      );
      const logged =
        !activity.steppedSince(before, actor) && describeCall(name, actor, valid, reply);
      if (logged) activity.add(actor, logged);
      if (app.projects.all.length === 0) return reply;
      const { finishOnDisk } = await import('../services/sync/sync');
      return await finishOnDisk(app, call, name, workspace, reply);
    } catch (thrown) {
      const failure = Failure.from(thrown);
      const logged = isToolName(name) && describeFailedCall(name, actor, failure);
      if (logged) activity.add(actor, logged, true);
      throw failure;
    }
  };
}

type Commands = { [Name in ToolName]: { args: Args<Name>; reply: Reply<Name> } } & {
  [Name in keyof StudioHandlers]: {
    args: Parameters<StudioHandlers[Name]>[0];
    reply: Awaited<ReturnType<StudioHandlers[Name]>>;
  };
};

/** The same path with its types, for the studio's buttons and keys. */
export type Run = <Name extends keyof Commands>(
  name: Name,
  args: Commands[Name]['args'],
  call?: Partial<Call>,
) => Promise<Commands[Name]['reply']>;
