import { z } from 'zod';
import { Failure } from '../../../shared/contract/errors';
import { formatBytes, limits } from '../../../shared/contract/limits';
import { isSongName } from '../../../shared/contract/project-files';
import { filename } from '../../../shared/contract/tools/fields';
import { currentText, singleVersionFile, type Bundle } from '../bundle';
import { toBytes, toText, type Bytes } from '../../storage/disk';
import { fromBase64, toBase64Url } from './base64';
import {
  damaged,
  distinct,
  fromLaterRelease,
  parseAs,
  parseJson,
  settingsSchema,
} from '../../../shared/contract/manifest';

/** Format 2 adds songs. A patch's link stays at 1, which earlier releases open. */
const linkFormat = 2;
const what = 'The link';

const payload = z.object({
  /** The patch or the song comes first. A song's patches have their settings. */
  files: z
    .array(z.object({ filename, text: z.string(), settings: settingsSchema.optional() }))
    .min(1)
    .max(limits.linkFiles)
    .refine((files) => distinct(files.map((file) => file.filename)), 'a filename stands twice'),
  settings: settingsSchema.omit({ presets: true }),
});

function checkUnpackedSize(bytes: number): void {
  if (bytes <= limits.linkBytes) return;
  throw new Failure(
    'too_large',
    `The link holds more than its limit of ${formatBytes(limits.linkBytes)} unpacked. Nothing was changed.`,
    'Pass the patch on as a saved folder or a workspace archive.',
  );
}

/** zlib's checksum shows any damage. Unpacking stops at the limit, whatever the input promises. */
async function pipeBytes(
  stream: CompressionStream | DecompressionStream,
  input: Bytes,
): Promise<Bytes> {
  // A stream unpacks all of a piece at once, so small pieces bound what is made past the limit.
  const pieces = Array.from({ length: Math.ceil(input.length / 4096) }, (_, i) =>
    input.subarray(i * 4096, (i + 1) * 4096),
  ).values();
  const source = new ReadableStream<Bytes>({
    pull(controller) {
      const piece = pieces.next();
      if (piece.done) controller.close();
      else controller.enqueue(piece.value);
    },
  });
  const chunks: Bytes[] = [];
  let size = 0;
  const write = (chunk: Bytes) => {
    checkUnpackedSize((size += chunk.length));
    chunks.push(chunk);
  };
  await source.pipeThrough(stream).pipeTo(new WritableStream({ write }));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** The fragment of a link to a bundle's first file, with the others that it imports. */
export async function writeFragment({ files }: Bundle): Promise<string> {
  if (files.length > limits.linkFiles) {
    throw new Failure(
      'too_large',
      `A link holds at most ${limits.linkFiles} files.`,
      'Pass the patch on as a saved folder.',
    );
  }
  const { values = {}, voices = null } = files[0]?.settings ?? {};
  const isSong = isSongName(files[0]?.filename ?? '');
  const content: z.input<typeof payload> = {
    files: files.map((file) => ({
      filename: file.filename,
      text: currentText(file),
      settings: isSong ? file.settings : undefined,
    })),
    settings: { values, voices },
  };
  const json = toBytes(JSON.stringify(content));
  checkUnpackedSize(json.length);
  return `patch=${isSong ? linkFormat : 1}.${toBase64Url(await pipeBytes(new CompressionStream('deflate'), json))}`;
}

/** Reads the value of `patch=` in a link's fragment. */
export async function readFragment(value: string): Promise<Bundle> {
  // Mail breaks long lines, and a sentence may end right behind the link.
  const [, version, data = ''] =
    /^(\d{1,6})\.([\w-]*)[.,;:!?)>\]]{0,3}$/.exec(value.replace(/\s/g, '')) ?? [];
  if (version === undefined) throw damaged(what, 'it has characters that no link of ours has');
  if (Number(version) > linkFormat) throw fromLaterRelease(what, Number(version), linkFormat);

  const json = await pipeBytes(
    new DecompressionStream('deflate'),
    fromBase64(data) ?? new Uint8Array(),
  ).catch((thrown: unknown) => {
    throw thrown instanceof Failure ? thrown : damaged(what, 'it does not unpack');
  });
  const { files, settings } = parseAs(what, payload, parseJson(what, toText(json)));
  return {
    files: files.map((file, index) => ({
      ...singleVersionFile(file.filename, file.text, 'from a link'),
      settings: index === 0 ? { ...settings, presets: [] } : file.settings,
    })),
    sounds: [],
    selected: files[0]?.filename ?? null,
  };
}
