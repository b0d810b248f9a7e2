import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import { UsageError } from '../../shared/contract/invalid';
import { readManifest, writeManifest } from '../../shared/contract/manifest';
import { isPassedOver } from '../../shared/contract/project-files';
import { reword } from '../../shared/contract/rewording';
import { round } from '../../shared/engine/analysis/audio';
import { encodeMaster, listStems, type Stem } from '../../shared/engine/song/render/export';
import { diskFailure, writeAtomically } from '../files/disk';
import { absolutePath } from '../files/paths';
import { log } from '../log';
import { print } from './command';
import type { LocalEngine } from './local-engine';
import { withProgress } from './progress';
import { renderSongFile } from './song';
import { describeDiagnostic, type SongSource } from './source';

const takeFlags = ['duration', 'rate', 'set', 'note', 'input', 'preset'] as const;

/** It marks a folder as one that `--stems` wrote, and lists what the next run replaces. */
const markerName = '.famulus-stems.json';
const markerFormat = {
  type: 'famulus.stems',
  version: 1,
  schema: z.object({ files: z.array(z.string()) }),
};

const write = (path: string, bytes: Uint8Array) =>
  writeAtomically(path, bytes).catch((error: unknown) => Promise.reject(diskFailure(error, path)));

/** The stems that an earlier run left in a folder. One with other files and no marker is refused. */
async function findOldStems(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown): string[] => {
    const failure = diskFailure(error, folder);
    if (failure.code === 'not_found') return [];
    throw failure;
  });
  const marker = join(folder, markerName);
  if (names.includes(markerName)) {
    const { files } = readManifest(markerFormat, marker, await readFile(marker, 'utf8'));
    return files.filter((name) => name === basename(name) && name.endsWith('.wav'));
  }
  if (names.every(isPassedOver)) return [];
  const message = `${folder} holds files that --stems did not write. Nothing was written.`;
  throw new Failure('conflict', message, 'Give a new folder, such as one inside it.');
}

async function writeStems(
  folder: string,
  stems: Stem[],
  old: string[],
): Promise<Map<string, string>> {
  const mark = (files: string[]) =>
    write(join(folder, markerName), Buffer.from(`${writeManifest(markerFormat, { files }, 2)}\n`));
  const names = stems.map(({ filename }) => filename);
  await mark([...new Set([...old, ...names])]);
  for (const name of old) if (!names.includes(name)) await rm(join(folder, name), { force: true });
  for (const stem of stems) await write(join(folder, stem.filename), await stem.encode());
  await mark(names);
  return new Map(stems.map(({ name, filename }) => [name, join(folder, filename)]));
}

/** `famulus render` of a song: its master, and with `--stems` a file for each track and bus. */
export async function writeSong(
  engine: LocalEngine,
  { file, output }: { file: string; output: string },
  song: SongSource,
  signal: AbortSignal,
): Promise<number> {
  const { flags } = engine.invocation;
  const misplaced = takeFlags.find((name) => flags[name] !== undefined);
  if (misplaced)
    throw new UsageError(`--${misplaced} is for a patch. A song says itself what it plays.`);
  const folder = flags.stems === undefined ? null : absolutePath(flags.stems);
  if (folder) await engine.checkAccess(folder);
  const old = folder ? await findOldStems(folder) : [];

  const { diagnostics, render } = await withProgress(
    `Rendering ${file}`,
    renderSongFile(engine, file, song, signal),
  );
  if (!render) {
    process.stderr.write(`${diagnostics.map(describeDiagnostic).join('\n')}\n`);
    return 1;
  }
  const listed = folder
    ? listStems(engine.render, render, { signal })
    : { stems: [], warnings: [] };
  const paths = folder ? await writeStems(folder, listed.stems, old) : new Map<string, string>();
  const path = absolutePath(output);
  await write(path, await encodeMaster(engine.render, render, { signal }));

  const { report, frames, sampleRate, fingerprint } = render;
  const faults = report.issues.filter(({ severity }) => severity !== 'info');
  const warnings = [
    ...faults.map(({ message }) => message),
    ...render.warnings,
    ...listed.warnings,
  ];
  for (const warning of warnings) log.info(`warning: ${warning}`);
  const tracks = report.tracks.map((track) => ({ ...track, path: paths.get(track.name) }));
  const facts = {
    path,
    fingerprint,
    sampleRate,
    channels: 2,
    durationMs: round((1000 * frames) / sampleRate, 2),
  };
  print(
    flags.json
      ? JSON.stringify({ ...facts, report, sections: report.sections, tracks, warnings }, null, 2)
      : reword(
          `${output}: ${report.summary}${folder ? `\n${folder}: ${paths.size} stems` : ''}`,
          'terminal',
        ),
  );
  return 0;
}
