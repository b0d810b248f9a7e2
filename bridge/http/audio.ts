import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { Failure } from '../../shared/contract/errors';
import { findProgram } from '../chrome/find.js';
import { isRenderName, renderFolder } from '../files/renders';
import { log } from '../log';
import { HttpFailure, requireMethod, whileConnected } from './respond';

const readSize = (path: string) =>
  stat(path).then(
    ({ size }) => size,
    () => null,
  );

/** Answers /api/audio/NAME with a render, as WAV or MP3. */
export async function serveAudio(response: ServerResponse, name: string): Promise<void> {
  requireMethod(response, 'GET', 'HEAD');
  const wavName = name.replace(/\.mp3$/, '.wav');
  const wav = isRenderName(wavName) ? join(await renderFolder(), wavName) : null;
  if (wav === null || (await readSize(wav)) === null) {
    const hint = 'Renders are kept for an hour. Render it again.';
    throw new Failure('not_found', 'There is no render of that name.', hint);
  }
  const mp3 = name === wavName ? null : await makeMp3(wav, whileConnected(response));
  await sendFile(response, mp3 ?? wav, mp3 ? 'audio/mpeg' : 'audio/wav');
}

/** Null where there is no ffmpeg, or it cannot encode this audio. */
async function makeMp3(wav: string, signal: AbortSignal): Promise<string | null> {
  const mp3 = wav.replace(/wav$/, 'mp3');
  if ((await readSize(mp3)) !== null) return mp3;
  const ffmpeg = findProgram('ffmpeg');
  if (ffmpeg === null) return null;
  const temporary = `${mp3}.${randomUUID()}`;
  try {
    const args = ['-nostdin', '-v', 'error', '-i', wav, '-q:a', '2', '-f', 'mp3', temporary];
    await promisify(execFile)(ffmpeg, args, { signal });
    await rename(temporary, mp3);
    return mp3;
  } catch (error) {
    log.debug(`ffmpeg: ${String(error)}`);
    await rm(temporary, { force: true });
    return null;
  }
}

async function sendFile(response: ServerResponse, path: string, type: string): Promise<void> {
  const { size } = await stat(path);
  const range = parseRange(response.req.headers.range, size);
  if (range && range.start > range.end) {
    response.setHeader('Content-Range', `bytes */${size}`);
    throw new HttpFailure(
      416,
      'invalid_args',
      `The file has ${size} bytes.`,
      'Ask for a range in it.',
    );
  }
  response.writeHead(range ? 206 : 200, {
    'Content-Type': type,
    'Content-Length': range ? range.end - range.start + 1 : size,
    'Accept-Ranges': 'bytes',
    // A name always means the same audio.
    'Cache-Control': 'private, max-age=31536000, immutable',
    ...(range && { 'Content-Range': `bytes ${range.start}-${range.end}/${size}` }),
  });
  if (response.req.method === 'HEAD') response.end();
  else await pipeline(createReadStream(path, range), response);
}

/** One range of bytes. HTTP lets a server answer any other kind with the whole file. */
function parseRange(header: string | undefined, size: number) {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (first) return { start: Number(first), end: Math.min(Number(last || size), size - 1) };
  return last ? { start: Math.max(size - Number(last), 0), end: size - 1 } : undefined;
}
