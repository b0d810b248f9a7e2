import { Failure } from '../../../shared/contract/errors';
import { baseName } from '../../../shared/contract/filenames';
import { limits } from '../../../shared/contract/limits';
import { singleVersionFile, type Bundle } from '../bundle';
import { toBytes } from '../../storage/disk';
import { fromBase64, toBase64 } from './base64';
import { damaged } from '../../../shared/contract/manifest';
import { readFragment } from './share-link';
import { decodeTextFile } from '../../../shared/engine/text-file';

/** A Faust IDE link whose code lies at another address, which only the person may agree to fetch. */
export interface RemoteCode {
  url: string;
  /** The bundle, once the bytes at `url` are at hand. */
  withCode: (bytes: Uint8Array<ArrayBuffer>) => Bundle;
}

function ideBundle(fields: URLSearchParams, code: string, fallbackName: string): Bundle {
  const name = (fields.get('name') || fallbackName).replace(/(\.dsp)?$/i, '.dsp');
  const voices = Math.min(Number.parseInt(fields.get('voices') ?? '', 10), limits.voices);
  const settings = voices >= 0 ? { values: {}, voices, presets: [] } : undefined;
  const file = { ...singleVersionFile(name, code, 'from a Faust IDE link'), settings };
  return { files: [file], sounds: [], selected: name };
}

function readIdeLink(fields: URLSearchParams): Bundle | RemoteCode | null {
  const [inline, plain, url] = ['inline', 'code_string', 'code'].map((key) => fields.get(key));
  if (inline) {
    const bytes = fromBase64(inline);
    if (!bytes) throw damaged('The Faust IDE link', 'its `inline` is not base64');
    return ideBundle(fields, decodeTextFile(bytes), 'untitled');
  }
  if (plain) return ideBundle(fields, decodeTextFile(toBytes(plain)), 'untitled');
  if (!url) return null;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw damaged('The Faust IDE link', 'its `code` is no web address');
  const name = baseName(new URL(url).pathname) || 'untitled';
  return { url, withCode: (bytes) => ideBundle(fields, decodeTextFile(bytes), name) };
}

/** Reads a link of ours or of the Faust IDE, whatever its host. */
export async function readLink(link: string): Promise<Bundle | RemoteCode> {
  const [, query = '', fragment = ''] =
    /^[^?#]*(?:\?([^#]*))?(?:#([^]*))?$/.exec(link.trim()) ?? [];
  const ours = new URLSearchParams(fragment).get('patch');
  const read =
    ours === null
      ? (readIdeLink(new URLSearchParams(query)) ?? readIdeLink(new URLSearchParams(fragment)))
      : await readFragment(ours);
  if (read) return read;
  throw new Failure(
    'invalid_args',
    'The link holds no patch. Nothing was changed.',
    'A Famulus link has #patch=… at its end; one from the Faust IDE has inline=, code_string= or code=.',
  );
}

/** The address at which the Faust IDE opens this code, for its plugin and C++ export. */
export function ideLink(filename: string, code: string, voices: number): string {
  const name = baseName(filename).replace(/\.dsp$/i, '');
  // The IDE takes any count but a power of two for mono.
  const ideVoices = voices === 0 ? 0 : 2 ** Math.ceil(Math.log2(voices));
  // It reads `inline` as Latin-1. It mends only the first `-` and `_` of the alphabet for URLs, so
  // that is plain base64.
  const text = /^\p{ASCII}*$/u.test(code)
    ? ['inline', toBase64(toBytes(code))]
    : ['code_string', code];
  const fields = new URLSearchParams([['name', name], ['voices', String(ideVoices)], text]);
  return `https://faustide.grame.fr/?${fields.toString()}`;
}
