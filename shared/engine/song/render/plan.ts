// A song with nothing left to look up: its patches compiled, its notes in frames, and a key for each chain.
import { Failure } from '../../../contract/errors';
import type { CompileService, Rejection } from '../../compiler/service';
import { buildPatch, type Patch } from '../../measure/patch';
import { loadSoundfiles, type SoundSource } from '../../measure/take';
import { engineVersion } from '../../player/fingerprint';
import { computeSha1 } from '../../sha1';
import { sayProblem, type Place } from '../problem';
import { scoreSong, type TrackScore } from '../score';
import { busOf, expandEffect, listBuses, partIn, playsIn } from '../song';
import type { Effect, PatchSettings, Song, SongNote, Track } from '../song';
import { beatsPerBar, createClock, sectionSpans, songBeats } from '../timing';
import { songSampleRate, type Duck } from './audio';
import type { Chain, ChainFault, Stage } from './chain';
import { samplerSource } from './sampler';
import { addNotes, automate, findAutomated, planStage } from './stages';
import type { Report, StagePlan, Timeline } from './stages';

/** Where a song's files come from: the workspace in the tab, the disk on the command line. */
export interface SongFiles {
  /** A patch by the name that the song gives it, compiled. It rejects if it is missing or broken. */
  patch(name: string): Promise<Patch>;
  /** The name under which `sounds` has a sound that the song names. */
  findSound(name: string): string;
  sounds: SoundSource;
  compiler: Pick<CompileService, 'compile'>;
}

/** A chain with its key, or why there is none. A chain with no stages has nothing to play. */
export type ChainPlan = { key: string } & ({ chain: Chain } | { fault: ChainFault });

export interface SongPlan {
  song: Song;
  songFrames: number;
  tracks: (ChainPlan & { name: string; duck: Duck | null; hasNotes: boolean })[];
  buses: (ChainPlan & { name: string })[];
  master: ChainPlan;
  /** What the song asks for that will not be heard. */
  warnings: string[];
}

/** Raise this when a change to the rendering of songs changes any sample. */
const songEngineVersion = 1;

/** Equal keys mean equal samples. */
export const computeKey = async (inputs: unknown): Promise<string> =>
  (await computeSha1(JSON.stringify([engineVersion, songEngineVersion, inputs]))).slice(0, 24);

/** What `SongFiles.patch` rejects with for a patch that does not compile. */
export function brokenPatchFailure(
  name: string,
  { errors, diagnostics: [first] }: Rejection,
): Failure {
  const cause = first ? `${first.file}:${first.line}: ${first.message}` : errors;
  return new Failure(
    'compile_error',
    `${name} does not compile: ${cause}`,
    first?.hint || 'Mend it.',
  );
}

/** The problem of a patch that is used as an effect and cannot be one. */
export const describeNonEffect = ({ filename, program }: Patch) =>
  program.process.description.inputs > 0
    ? null
    : {
        message: `${filename} has no input, so it is not an effect.`,
        hint: 'Name an effect, such as hall.dsp or echo.dsp, or give this patch a track.',
      };

const isKitName = (name: string) => /drum|kit|beat|perc/i.test(name);
const isKickName = (name: string) => /kick|\bbd\b/i.test(name);

/** The beats of the kick: every hit of a track that is named for it, and notes 35 and 36 of a kit. */
function findKicks(song: Song, scores: Map<string, TrackScore>, ducked: string): number[] {
  const others = Object.entries(song.tracks).filter(([name]) => name !== ducked);
  const named = others.filter(([name, { sound = '' }]) => isKickName(`${name} ${sound}`));
  const kits = others.filter(([name, { patch = '' }]) => isKitName(`${name} ${patch}`));
  const stepped = others.filter(([name]) =>
    song.sections.some((section) => partIn(song, section, name).steps),
  );
  const hitsOf = (tracks: typeof others, isAny = false) =>
    tracks.flatMap(([name]) =>
      scores
        .get(name)!
        .notes.flatMap(({ beat, note }) => (isAny || note === 35 || note === 36 ? beat : [])),
    );
  const found = [hitsOf(named, true), hitsOf(kits), hitsOf(stepped)];
  return [...new Set(found.find(({ length }) => length > 0))].sort((a, b) => a - b);
}

class Planner implements Timeline {
  readonly warnings: string[] = [];
  readonly songFrames: number;
  readonly frameAt: Timeline['frameAt'];
  readonly #scores: Map<string, TrackScore>;

  constructor(
    readonly song: Song,
    private readonly files: SongFiles,
  ) {
    const clock = createClock(song);
    this.frameAt = (beat) => Math.round(clock.secondsAt(beat) * songSampleRate);
    this.songFrames = this.frameAt(songBeats(song));
    this.#scores = scoreSong(song);
  }

  /** Turns whatever keeps these stages from playing into a fault of their chain alone. */
  async chain(planning: Promise<Stage[]>): Promise<ChainPlan> {
    try {
      const [stages, { songFrames }] = [await planning, this];
      const inputs = stages.map(({ program, ...stage }) => {
        return { ...stage, sounds: null, program: [program.key, program.precision] };
      });
      return { key: await computeKey([songFrames, inputs]), chain: { stages, songFrames } };
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (code === 'cancelled') throw thrown;
      return { key: await computeKey(message), fault: { kind: 'silence', message, hint } };
    }
  }

  async effects(effects: Effect[], owner: Place): Promise<Stage[]> {
    const planned = await Promise.all(effects.map((it) => this.#effect(it, owner)));
    return Promise.all(planned.map(({ stage }) => this.#withSounds(stage)));
  }

  async track(name: string, track: Track): Promise<Stage[]> {
    const owner = ['tracks', name];
    const { notes, pedal } = this.#scores.get(name)!;
    // A one-shot is held, or a pause in its sound would end its voice.
    const held = (note: SongNote) => ({ ...note, beats: 2 * songBeats(this.song) + 100 });
    const score = { notes: this.#isOneShot(name) ? notes.map(held) : notes, pedal };
    const [source, ...effects] = await Promise.all([
      this.#instrument(name, track),
      ...track.effects.map((effect) => this.#effect(effect, owner)),
    ]);
    const patches = [source, ...effects];
    for (const [asked, points] of Object.entries(track.automation ?? {})) {
      const found = findAutomated(patches, asked);
      const barBeats = beatsPerBar(this.song);
      const timed = points.map(({ bar, value }) => ({
        frame: this.frameAt(bar * barBeats),
        value,
      }));
      if ('control' in found) automate(patches[found.stage]!.stage, found.control, timed);
      else this.#reporter(owner)(found);
    }
    const plays = sectionSpans(this.song).filter(({ section }) => playsIn(section, name));
    const voices = track.voices ?? (track.sound === undefined ? undefined : source.patch.voices);
    const stage = addNotes(
      source.stage,
      { patch: source.patch, track: { ...track, voices }, score, plays },
      this,
    );
    if (!stage) return [];
    if (stage.ignoresNotes) {
      this.warnings.push(
        `${name}: ${source.name} takes no notes, so it plays by itself and its part is not heard. Give it a gate control, or use a patch that has one, such as kit.dsp.`,
      );
    }
    const rest = effects.map((effect) => this.#withSounds(effect.stage));
    return Promise.all([this.#withSounds(stage, track.sound), ...rest]);
  }

  duck(name: string, { mix }: Track): Duck | null {
    if (mix.duck === 0) return null;
    const kicks = findKicks(this.song, this.#scores, name).map(this.frameAt);
    const releaseFrames = Math.round((30 / this.song.tempo) * songSampleRate);
    if (kicks.length > 0) return { amount: mix.duck, kicks, releaseFrames };
    this.warnings.push(
      `${name}: duck does nothing, since there is no kick: no other track is named kick, or has steps on note 36.`,
    );
    return null;
  }

  hasNotes = (track: string) => this.#scores.get(track)!.notes.length > 0;

  #isOneShot(track: string): boolean {
    const parts = this.song.sections.map((section) => partIn(this.song, section, track));
    return (
      this.song.tracks[track]!.sound !== undefined &&
      !parts.some(({ notes, play }) => notes ?? play)
    );
  }

  #reporter(owner: Place): Report {
    return (problem) => {
      const said = sayProblem({ ...problem, place: [...owner, ...problem.place] });
      this.warnings.push(`${said} It plays without that. ${problem.hint}`);
    };
  }

  #stage(name: string, patch: Patch, settings: PatchSettings, owner: Place) {
    return { name, patch, stage: planStage(patch, settings, this, this.#reporter(owner)) };
  }

  async #effect(effect: Effect, owner: Place) {
    const { patch: name, ...settings } = expandEffect(effect);
    const patch = await this.files.patch(name);
    const problem = describeNonEffect(patch);
    if (problem) throw new Failure('invalid_args', problem.message, problem.hint);
    return this.#stage(name, patch, settings, owner);
  }

  async #instrument(name: string, track: Track) {
    const { patch, sound = '', root } = track;
    if (patch) return this.#stage(patch, await this.files.patch(patch), track, ['tracks', name]);
    const compiled = await this.files.compiler.compile(samplerSource);
    if (!compiled.ok) throw new Error(compiled.errors);
    const settings = { values: {}, voices: null, presets: [] };
    const sampler = buildPatch({ filename: sound, sha1: '' }, compiled.program, settings);
    const isMelodic = !this.#isOneShot(name);
    const params = {
      ...{ root: root ?? 60, oneShot: Number(!isMelodic) },
      pitched: Number(isMelodic || root !== undefined),
    };
    return this.#stage(sound, sampler, { params }, ['tracks', name]);
  }

  /** Given a track's sound, the stage is the sampler, whose soundfile reads that. */
  async #withSounds(stage: StagePlan, sound?: string): Promise<Stage> {
    const { sounds } = this.files;
    const named: SoundSource['named'] = (name, rate) =>
      sounds.named(sound === undefined ? name : this.files.findSound(sound), rate);
    const loaded = await loadSoundfiles({ ...sounds, named }, stage.program, songSampleRate);
    return { ...stage, sounds: loaded.sounds, soundsKey: loaded.key };
  }
}

/** Plans a song. A patch that is missing or broken is a fault of its own chain, and fails nothing else. */
export async function planSong(song: Song, files: SongFiles): Promise<SongPlan> {
  const planner = new Planner(song, files);
  const planTrack = async ([name, track]: [string, Track]) => ({
    ...{ name, duck: planner.duck(name, track), hasNotes: planner.hasNotes(name) },
    ...(await planner.chain(planner.track(name, track))),
  });
  const planBus = async (name: string) => {
    const { effects, preset, params } = busOf(song, name);
    const all = [{ patch: name, preset, params, isBus: true }, ...effects];
    return { name, ...(await planner.chain(planner.effects(all, ['buses', name]))) };
  };
  const [tracks, buses, master] = await Promise.all([
    Promise.all(Object.entries(song.tracks).map(planTrack)),
    Promise.all(listBuses(song).map(planBus)),
    planner.chain(planner.effects(song.master.effects, ['master'])),
  ]);
  const { songFrames, warnings } = planner;
  return { song, songFrames, tracks, buses, master, warnings: warnings.sort() };
}
