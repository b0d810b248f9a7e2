import { Failure } from '../../shared/contract/errors';
import { isLoopback } from '../../shared/contract/protocol';
import { computeSha1 } from '../../shared/engine/sha1';
import type { exchangeTools } from '../../shared/contract/tools/exchange';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { readPatchSource } from '../services/patch';
import { describeSubmission } from '../services/submission';
import { importBundle } from '../exchange/import-bundle';
import { readFromLink, readFromPath, type Incoming } from '../exchange/incoming';
import { requireFiles, requireFree } from '../exchange/disk';
import { mergeWorkspace } from '../exchange/merge-workspace';
import { packPatch, packWorkspace } from '../exchange/pack';
import { save } from '../exchange/save';

/** Some chat and mail programs cut a longer link. */
const safeLinkChars = 8_000;

async function readIncoming(
  { path, link }: { path?: string | undefined; link?: string | undefined },
  call: Call,
  app: Context,
): Promise<Incoming> {
  if (path === undefined && link !== undefined) return readFromLink(await app.formats(), link);
  if (path !== undefined && link === undefined)
    return readFromPath(requireFiles(call), await app.formats(), path);
  throw new Failure(
    'invalid_args',
    'load takes either a path or a link.',
    'Give exactly one of the two.',
  );
}

/** Loaded when first needed, so that it does not slow the start. */
const exporters = async () => (await import('./exports')).exportHandlers;

export const exchangeHandlers: Handlers<typeof exchangeTools> = {
  save,
  merge_workspace: mergeWorkspace,
  export_web_app: async (...asked) => (await exporters()).export_web_app(...asked),
  export_wasm: async (...asked) => (await exporters()).export_wasm(...asked),

  async load(args, call, app) {
    const incoming = await readIncoming(args, call, app);
    const strict = args.persistOnSuccessOnly ?? incoming.mode === 'update';
    const { session, names, warnings, ...outcome } = await app.memory.loads.run(() =>
      importBundle(app, call, incoming, strict),
    );
    const withoutCode = async () => ({
      filename: incoming.name,
      sha1: await computeSha1(incoming.bundle.sounds[0]?.bytes ?? ''),
    });
    const reply = describeSubmission(
      app,
      { ...(session ?? (await withoutCode())), ...outcome, previous: undefined },
      strict,
    );
    return { ...reply, loaded: names, warnings: [...warnings, ...reply.warnings] };
  },

  async get_share_link({ base, ...query }, call, app) {
    const { source, sha1 } = await readPatchSource(app, query);
    const compiled = await app.compiler.compile(source, call);
    const { bundle, soundNames } = packPatch(
      app.store.workspace,
      source,
      compiled.ok ? compiled.program : null,
    );
    const url = new URL(base ?? app.shareBase());
    // The page's own query may hold the bridge's token.
    url.search = url.username = url.password = '';
    url.hash = await (await app.formats()).writeFragment(bundle);
    const notes = [
      isLoopback(url.hostname) &&
        `A link to ${url.host} opens only for someone who runs Famulus on that port. Anyone else can paste it into their Famulus.`,
      soundNames.length > 0 && `Sounds are left out: ${soundNames.join(', ')}. Send them too.`,
      !compiled.ok && 'The patch does not compile.',
      url.href.length > safeLinkChars &&
        `The link has ${url.href.length} characters; some chat and mail programs cut such links.`,
    ];
    return { sha1, url: url.href, notes: notes.filter((note) => typeof note === 'string') };
  },

  async export_workspace({ path }, call, app) {
    const disk = requireFiles(call);
    await requireFree(disk, path);
    const { bundle, warnings } = await packWorkspace(app);
    await disk.write(path, await (await app.formats()).writeArchive(bundle));
    return { path, files: bundle.files.length, sounds: bundle.sounds.length, warnings };
  },
};
