import { z } from 'zod';
import { filename } from '../../../shared/contract/tools/fields';
import type { Bundle } from '../bundle';
import { fromLaterRelease, parseAs, parseJson } from '../../../shared/contract/manifest';

const mark = z.object({ type: z.literal('faustcode.session'), archiveVersion: z.int() });

const content = z.object({
  session: z.object({
    filename: z.string().catch(''),
    code: z.string().min(1),
    createdAt: z.coerce.date().optional().catch(undefined),
    usageScore: z.number().min(0).catch(0),
  }),
});

/** Reads a session that faustcode exported as `.faustcode.json`. */
export function readFaustcodeSession(name: string, json: string): Bundle {
  const value = parseJson(name, json);
  const { archiveVersion } = parseAs(name, mark, value);
  if (archiveVersion > 1) throw fromLaterRelease(name, archiveVersion, 1, 'faustcode');
  const { session } = parseAs(name, content, value);
  const named = filename.safeParse(session.filename).data ?? `${session.filename || 'sketch'}.dsp`;
  const createdAt = session.createdAt?.getTime() || undefined;
  const usage = { score: session.usageScore, scoredAt: 0, usedAt: createdAt ?? 0 };
  const version = { text: session.code, label: 'from faustcode', compiles: null, createdAt, usage };
  return {
    files: [{ filename: named, versions: [version], current: 0 }],
    sounds: [],
    selected: named,
  };
}
