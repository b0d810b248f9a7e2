import { Failure } from '../../contract/errors';

/** How uncompressed samples lie in a file, interleaved. */
export interface PcmLayout {
  type: 'int' | 'uint' | 'float' | 'alaw' | 'ulaw';
  /** The bits that count, and the bytes that each sample takes. */
  bits: number;
  width: number;
  littleEndian: boolean;
  data: Uint8Array;
}

/** A compression for which a library has a decoder. */
export type Codec = 'flac' | 'mp3' | 'vorbis' | 'opus' | 'adpcm' | 'ima4';

/** What a sound file says about itself, read without decoding it. */
export interface SoundHeader {
  /** As a sentence names it: `24-bit WAV`, `Ogg Opus`. */
  format: string;
  sampleRate: number;
  channels: number;
  /** Exact for PCM. For a compressed file it is close, or 0 where the file does not say. */
  frames: number;
  /** A WAV's speakers, one bit each, where it names them. */
  channelMask?: number;
  /** Of FLAC's integer samples. */
  bits?: number;
  /** `browser` is what only a browser may decode, such as AAC. */
  encoding: PcmLayout | Codec | 'browser';
  /** The file ends before its header says that it does. */
  cutShort?: boolean;
}

/** Thrown by a format's reader. `readHeader` adds the file's name and the fix. */
export class UnreadableSound extends Error {
  constructor(
    readonly container: string,
    reason: string,
  ) {
    super(reason);
  }

  toFailure(name: string): Failure {
    const article = /^[AMO]/.test(this.container) ? 'an' : 'a';
    return new Failure(
      'invalid_args',
      `${name} is ${article} ${this.container} that cannot be read: ${this.message}.`,
      'Export it again as a PCM or float WAV, or as FLAC, and check that it is complete.',
    );
  }
}

/** The ASCII tag at an offset. */
export const textAt = (bytes: Uint8Array, at: number, length = 4): string =>
  String.fromCharCode(...bytes.subarray(at, at + length));

/** A view of just these bytes, which throws a RangeError past their end. */
export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
