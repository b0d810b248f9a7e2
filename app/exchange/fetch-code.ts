import { mayFetch } from '../../shared/contract/csp';
import { Failure } from '../../shared/contract/errors';
import { formatBytes, limits } from '../../shared/contract/limits';

const fetchTimeoutMs = 20_000;
const byHand = 'Download the file yourself, and drop it here.';

/** Stops at the limit, however much the server sends. */
async function readSource(body: ReadableStream<Uint8Array<ArrayBuffer>>, host: string) {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>) => {
    chunks.push(chunk);
    if ((size += chunk.length) <= limits.sourceBytes) return;
    const message = `The code at ${host} is past the limit of ${formatBytes(limits.sourceBytes)}.`;
    throw new Failure('too_large', message, 'Check that the link leads to a .dsp file.');
  };
  await body.pipeTo(new WritableStream({ write }));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** Fetches the code that a Faust IDE link points to, with nothing that tells who asks. */
export async function fetchCode(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const { host } = url;
  if (!mayFetch(url))
    throw new Failure(
      'forbidden',
      `Code is fetched only over https, and not from ${host}.`,
      byHand,
    );
  try {
    const { ok, status, headers, body } = await fetch(url, {
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
      signal: AbortSignal.timeout(fetchTimeoutMs),
    });
    if (!ok || !body)
      throw new Failure('not_found', `${host} answered ${status}.`, 'Check the link.');
    if (headers.get('Content-Type')?.startsWith('text/html')) {
      const hint = "The link must lead to the file itself, such as a repository's raw view.";
      throw new Failure('invalid_args', `${host} sent a web page, not Faust code.`, hint);
    }
    return await readSource(body, host);
  } catch (thrown) {
    if (thrown instanceof Failure) throw thrown;
    const message = `${host} cannot be reached, or does not let other sites read that file.`;
    throw new Failure('not_found', message, byHand);
  }
}
