import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';

/** A zip of these texts or bytes. `{ link }` stands for a symbolic link to that path. */
export async function zip(files): Promise<Buffer> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { dataDescriptor: false, zip64: false });
  for (const [name, content] of Object.entries(files)) {
    const bytes = new Uint8Array(
      Buffer.from(typeof content.link === 'string' ? content.link : content),
    );
    await writer.add(
      name,
      new Uint8ArrayReader(bytes),
      typeof content.link === 'string' ? { unixMode: 0o120777 } : {},
    );
  }
  return Buffer.from(await writer.close());
}

/** The files in a zip, by their paths. */
export async function unzip(bytes: Uint8Array): Promise<Record<string, Buffer>> {
  const files = {};
  for (const entry of await new ZipReader(
    new Uint8ArrayReader(new Uint8Array(bytes)),
  ).getEntries()) {
    if (!entry.directory) files[entry.filename] = Buffer.from(await entry.arrayBuffer());
  }
  return files;
}
