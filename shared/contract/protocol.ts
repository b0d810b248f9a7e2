import { z } from 'zod';
import { errorCodes, Failure } from './errors';
import { fnv1a } from './hash';
import { tools } from './tools';
import { pluginFormats } from './tools/plugin';
import type { Tool } from './tools/tool';

/** Rises when a message below changes its meaning. */
const protocolVersion = 1;

/** The contract by name, for code that treats every tool alike. */
export const contract: ReadonlyMap<string, Tool> = new Map(Object.entries<Tool>(tools));

/** The failure of a call to a tool that does not exist. */
export const unknownCommand = (name: string): Failure =>
  new Failure(
    'op_unknown',
    `There is no command named ${JSON.stringify(name.slice(0, 80))}.`,
    `The commands are: ${[...contract.keys()].join(', ')}.`,
  );

/**
 * Both ends of a socket must agree on this. It covers every tool's name and fields, so that nobody
 * has to remember to raise it.
 */
export const contractVersion = `${protocolVersion}.${fnv1a(
  [...contract]
    .flatMap(([name, { input, output }]) => [
      name,
      Object.keys({ ...input.shape, ...output.shape }),
    ])
    .join(),
)}`;

/** Why the bridge closed a tab's socket. */
export const closeCodes = {
  /** A newer tab is the active one now. */
  replaced: 4001,
  /** The two ends have different contract versions. */
  mismatch: 4002,
} as const;

const tabKind = z.enum(['visible', 'headless']);
export type TabKind = z.infer<typeof tabKind>;

const progress = z.object({ done: z.number(), total: z.number(), message: z.string() });
export type Progress = z.infer<typeof progress>;

/** What a long poll waits on. `settled` means that no job runs and no verdict is due. */
const tabStatus = z.object({ version: z.number(), settled: z.boolean() });
export type TabStatus = z.infer<typeof tabStatus>;

/** How an MCP client reaches the bridge: by starting this command, or at this URL. */
const mcpSettings = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  url: z.string(),
});
export type McpSettings = z.infer<typeof mcpSettings>;

const id = z.int();
const message = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

// A call travels in the same messages from a guest to its host as from the host to the tab.
const request = message('req', {
  id,
  op: z.string(),
  args: z.unknown(),
  client: z.string(),
  session: z.string().max(40).optional(),
  deferred: z.boolean().optional(),
});
const cancel = message('cancel', { id });
const response = message('resp', {
  id,
  result: z.unknown().optional(),
  error: z.object({ code: z.enum(errorCodes), message: z.string(), hint: z.string() }).optional(),
});
const callEvent = z.discriminatedUnion('type', [
  response,
  message('progress', { id, progress }),
  /** Its bytes are a PNG. */
  message('picture', { id }),
]);
export type CallRequest = z.infer<typeof request>;
export type CallEvent = z.infer<typeof callEvent>;

const [name, expected] = [z.string(), z.string()];

/** One method of a `ProjectFolder`, with its arguments. */
const projectAction = z.discriminatedUnion('type', [
  message('scan', {}),
  message('read', { name }),
  message('write', { name, expected: expected.nullable() }),
  message('move', { name, to: name, expected }),
  message('remove', { name, expected }),
]);
export type ProjectAction = z.infer<typeof projectAction>;

/** The tab asks for the disk; `call` is the request whose paths allow it. A `resp` answers. */
const fileRequest = z.discriminatedUnion('type', [
  message('list', { id, call: id, path: z.string() }),
  message('read', { id, call: id, path: z.string() }),
  message('write', { id, call: id, path: z.string() }),
  message('remove', { id, call: id, path: z.string() }),
  /** Its bytes are a `PluginSpec` as JSON. It lasts until its `resp`, or a `stop-build`. */
  message('build', {
    id,
    call: id,
    path: z.string(),
    formats: z.array(z.enum(pluginFormats)).min(1).optional(),
  }),
  /** `path` must be an open project's; it needs no call. */
  message('project', { id, path: z.string(), action: projectAction }),
  /** A render comes in pieces, which share their `upload`. */
  message('put-render', { id, name: z.string(), upload: z.uuid(), hasMore: z.boolean() }),
]);
export type FileRequest = z.infer<typeof fileRequest>;

/** What a tab sends to the bridge. */
export const fromTab = z.discriminatedUnion('type', [
  /** A tab that `waits` becomes active only when no other is. */
  message('hello', { contract: z.string(), kind: tabKind, waits: z.boolean() }),
  message('pulse', { pulse: tabStatus }),
  message('pong', {}),
  message('hold', { call: id }),
  message('release', { call: id }),
  message('stop-build', { id }),
  callEvent,
  fileRequest,
]);
export type FromTab = z.infer<typeof fromTab>;

/** What the bridge sends to a tab. */
export const toTab = z.discriminatedUnion('type', [
  /** `seenVersion` is the highest that any tab has reported; this tab's must rise past it. */
  message('ready', { autoRender: z.boolean(), settings: mcpSettings, seenVersion: z.number() }),
  /** Asks for a `pong` from the page's own thread. The browser answers a socket's pings without it. */
  message('ping', {}),
  message('clients', { names: z.array(z.string()) }),
  /** Something that the person should know. */
  message('notice', { text: z.string() }),
  message('build-progress', { id, progress }),
  request,
  cancel,
  response,
]);
export type ToTab = z.infer<typeof toTab>;

/** A guest is a `famulus mcp` that has joined another Famulus. */
export const fromGuest = z.discriminatedUnion('type', [
  message('introduce', { client: z.string() }),
  request,
  cancel,
]);
export type FromGuest = z.infer<typeof fromGuest>;
/** What a host sends to a guest. */
export const toGuest = callEvent;

type Bytes = Uint8Array<ArrayBuffer>;

/** A message is a text frame of JSON; with bytes, a binary frame of its JSON, a zero, the bytes. */
export function encodeFrame(message: object, bytes?: Uint8Array): string | Bytes {
  const json = JSON.stringify(message);
  if (!bytes) return json;
  const head = new TextEncoder().encode(json);
  const frame = new Uint8Array(head.length + 1 + bytes.length);
  frame.set(head);
  frame.set(bytes, head.length + 1);
  return frame;
}

/** Throws if the frame holds no message of that schema. */
export function decodeFrame<Message>(
  schema: z.ZodType<Message>,
  frame: string | Bytes,
): { message: Message; bytes: Bytes } {
  if (typeof frame === 'string') {
    return { message: schema.parse(JSON.parse(frame)), bytes: new Uint8Array() };
  }
  const end = frame.indexOf(0);
  if (end < 0) throw new SyntaxError('A binary frame has no zero after its JSON.');
  const json = new TextDecoder().decode(frame.subarray(0, end));
  return { message: schema.parse(JSON.parse(json)), bytes: frame.subarray(end + 1) };
}
