// What is wrong with a song that reads well: names that mean nothing, and too many notes.
import { Failure } from '../../contract/errors';
import type { Patch } from '../measure/patch';
import type { Problem } from './problem';
import { listSongFiles, type SongFile } from './references';
import { describeNonEffect } from './render/plan';
import { findAutomated, readSettings } from './render/stages';
import { scoreSong } from './score';
import { expandEffect, type Song, type Track } from './song';

/** The files that a song may name. */
export interface NamedFiles {
  /** The failure of a name that means no file; null for one that does. */
  findMissing(name: string, kind: 'source' | 'sound'): Failure | null;
  /** Is asked only for a patch that is there. Null if it does not compile. */
  patch(name: string): Promise<Patch | null>;
}

/** A patch that does not compile is its own problem, and none of the song's. */
const tryPatch = (files: NamedFiles, name: string | undefined) =>
  name === undefined || files.findMissing(name, 'source')
    ? null
    : files.patch(name).catch(() => null);

async function checkFile(file: SongFile, files: NamedFiles): Promise<Problem[]> {
  const { name, role, place, settingsPlace, preset, params } = file;
  const missing = files.findMissing(name, role === 'sound' ? 'sound' : 'source');
  if (missing) return [{ place, code: 'not_found', message: missing.message, hint: missing.hint }];
  const hasSettings = preset !== undefined || params !== undefined;
  if (role === 'sound' && hasSettings) {
    const hint = 'Give them to an effect of the track, or remove them.';
    return [{ place, message: 'A sound has no presets or controls.', hint }];
  }
  const patch = (role === 'effect' || hasSettings) && (await tryPatch(files, name));
  if (!patch) return [];
  const nonEffect = role === 'effect' && describeNonEffect(patch);
  const problems: Problem[] = nonEffect ? [{ place, ...nonEffect }] : [];
  readSettings(patch, file, (it) =>
    problems.push({ ...it, place: [...settingsPlace, ...it.place] }),
  );
  return problems;
}

async function checkAutomation(name: string, track: Track, files: NamedFiles): Promise<Problem[]> {
  if (!track.automation) return [];
  const names = [track.patch ?? [], track.effects.map((it) => expandEffect(it).patch)].flat();
  const patches = [];
  for (const name of names) {
    const patch = await tryPatch(files, name);
    if (!patch) return [];
    patches.push({ name, patch });
  }
  const problems = [];
  for (const asked of Object.keys(track.automation)) {
    const found = findAutomated(patches, asked);
    if ('place' in found) problems.push({ ...found, place: ['tracks', name, ...found.place] });
  }
  return problems;
}

function checkScore(song: Song): Problem[] {
  try {
    scoreSong(song);
    return [];
  } catch (thrown) {
    return [{ place: ['tracks'], ...Failure.from(thrown).toJSON() }];
  }
}

export async function findFileProblems(song: Song, files: NamedFiles): Promise<Problem[]> {
  const found = await Promise.all([
    ...listSongFiles(song).map((file) => checkFile(file, files)),
    ...Object.entries(song.tracks).map(([name, track]) => checkAutomation(name, track, files)),
  ]);
  return [...checkScore(song), ...found.flat()];
}
