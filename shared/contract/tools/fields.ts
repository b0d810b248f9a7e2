import { z } from 'zod';

/** faustcode's contract also allows its `live-…` ids; Famulus never issues one. */
export const sha1 = z.string().regex(/^[0-9a-f]{40}$|^live-[0-9a-f]+$/, {
  error: 'must be the 40 hex digits that submit or list_sessions gave',
});

export const filename = z.string().regex(/\.([dD][sS][pP]|[lL][iI][bB]|[sS][oO][nN][gG])$/, {
  error: 'must end in .dsp, .lib or .song',
});

/** The argument that picks a patch. A tool that has this very field acts on the active one without it. */
export const patchFields = {
  filename: filename.optional().describe('Default: the active one.'),
};

/** The arguments that pick a session. */
export const sessionFields = {
  sha1: sha1.optional().describe('Default: the current text.'),
  ...patchFields,
};

export const view = z.enum(['dsp', 'svg', 'run', 'signals', 'tasks']);
export type View = z.infer<typeof view>;

export const sessionOrder = z.enum(['chronological', 'usage']);
export type SessionOrder = z.infer<typeof sessionOrder>;

/** Who gave a command: the person at the page, or a client by its own name. */
export const actor = z.object({
  kind: z.enum(['person', 'assistant']),
  name: z.string(),
  /** Tells apart MCP sessions that have one name. */
  session: z.string().optional(),
});
export type Actor = z.infer<typeof actor>;

/** Whether two actors are one. Without a session on either side, as over HTTP, the name decides. */
export const isSameActor = (a: Actor, b: Actor): boolean =>
  a.kind === b.kind && a.name === b.name && (!a.session || !b.session || a.session === b.session);

export const diagnostic = z.object({
  file: z.string(),
  line: z.int().describe('From 1.'),
  message: z.string(),
  hint: z.string(),
});
export type Diagnostic = z.infer<typeof diagnostic>;

/** Control values by path. */
export const params = z.record(z.string(), z.number());
export type Params = z.infer<typeof params>;
