import { Failure } from './errors';

export const KiB = 1024;
export const MiB = 1024 * KiB;

/** Past one of these, a call fails quickly with a `too_large` or `timeout` that names it. */
export const limits = {
  sourceBytes: 2 * MiB,
  compileMs: 30_000,
  compilerMessageChars: 2_000,
  dspMemoryBytes: 512 * MiB,
  renderMs: 120_000,
  renderBytes: 256 * MiB,
  renderChannels: 64,
  renderEvents: 10_000,
  scannedNotes: 512,
  voices: 64,
  soundBytes: 256 * MiB,
  /** As 32-bit samples, which a C compiler must get through. */
  pluginSoundBytes: 64 * MiB,
  archiveBytes: 512 * MiB,
  /** The sources and sounds of one folder, and all its files and folders. */
  projectFiles: 5_000,
  projectEntries: 50_000,
  linkBytes: 8 * MiB,
  linkFiles: 256,
  /** JSON's escapes can make a source three times as long. */
  commandBytes: 8 * MiB,
  /** MCP clients give up at about 60 s, so every tool answers before that. */
  callMs: 50_000,
  undoSteps: 200,
  songBytes: MiB,
  songMs: 600_000,
  songTracks: 32,
  songBuses: 8,
  songSections: 256,
  /** In the chain of one track, one bus or the master. */
  songEffects: 8,
  songNotes: 200_000,
  /** The time for which its tracks and buses play, added up. Their audio is held in memory. */
  songTrackMs: 10_800_000,
  midiBytes: 4 * MiB,
  scriptMs: 1_500,
  scriptBytes: 64 * MiB,
} as const;

/** A size as a message gives it: `512 KiB`, `1.5 MiB`. */
export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= MiB ? ['MiB', MiB] : ['KiB', KiB];
  return `${Math.ceil((bytes / size) * 10) / 10} ${unit}`;
}

/** Fails with `too_large` for a text past the limit. */
export function checkSourceSize(code: string): void {
  const bytes = new TextEncoder().encode(code).length;
  if (bytes <= limits.sourceBytes) return;
  throw new Failure(
    'too_large',
    `The source is ${formatBytes(bytes)}; the limit is ${formatBytes(limits.sourceBytes)}.`,
    'Move part of it to a .lib, or long tables to a sound that soundfile reads.',
  );
}
