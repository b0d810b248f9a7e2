// From recordings to a patch, for the tab and the command line alike.

import type { Remote } from 'comlink';
import { Failure } from '../../contract/errors';
import type { Difference } from '../../contract/tools/measure';
import type { RemakeModel, RemakeSummary } from '../../contract/tools/remake';
import type { Take } from '../../contract/tools/take';
import { type Audio, fromDb, meanOf, round } from '../analysis/audio';
import { keyOfHz } from '../analysis/notes';
import type { CompileService } from '../compiler/service';
import type { AnalysedTarget } from '../measure/measure-jobs';
import { defaultVelocity } from '../player/notes';
import { planTake } from '../player/plan';
import type { Program } from '../player/program';
import { type RenderJob, noMedia } from '../player/render';
import { controlAxis, freeControls, searchMargin } from '../search/axes';
import { Evolution, evaluateOn } from '../search/evolution';
import type { RenderApi } from '../workers/render-api';
import type { RenderService } from '../workers/render-service';
import type { StartWorkers } from '../workers/search-workers';
import type { FittedModel } from './build-model';
import { type PlayedExcerpt, alignRows, guessVelocities, harmonize } from './layers';
import { type Model, modelRate } from './model';
import { defaultVolumeDb, writePartialsCode } from './partials-code';
import { summarizeRemake } from './summary';
import { type SynthPatch, findHints, findSuitable, looksSynthetic, writeSynthCode } from './synths';

/** A recording at `modelRate`. */
export interface RemakeSource {
  name: string;
  audio: Audio;
  /** The rate of its file, above half of which it holds nothing. */
  fileRate: number;
  note?: number | undefined;
  velocity?: number | undefined;
}

export interface RemakeOptions {
  model: RemakeModel;
  seed: number;
  image: boolean;
  signal: AbortSignal;
  /** `share` rises from 0 to 1. */
  onProgress: (share: number, message: string) => void;
}

/** The workers that a remake uses. */
export interface RemakeServices {
  compiler: CompileService;
  render: RenderService;
  startWorkers: StartWorkers;
}

export interface Remake {
  code: string;
  facts: RemakeSummary;
  picture: Uint8Array<ArrayBuffer> | null;
  /** The first recording as it was compared, and the patch playing the same note. */
  sounds: { recording: Audio; remake: Audio };
}

/** A note with its table, and what a patch is held against. */
interface Studied extends PlayedExcerpt {
  model: FittedModel;
  highHz: number;
  target: AnalysedTarget;
}

const evaluationsPerSynth = 1200;
/** A synth is fitted to this much of the recording, since each second slows every evaluation. */
const searchedMs = 1500;
/** A synth is nicer to edit than a table, so it may be a little further off, if it is very close still. */
const isCloseEnough = (synth: number, table: number) => synth <= table + (synth < 0.1 ? 0.02 : 0);

/** The take that plays a note as its recording was played. */
function findTake(
  { rootHz, releaseAtS, lengthS }: Model,
  velocity: number,
): Take & { durationMs: number } {
  const durationMs = Math.ceil(1000 * lengthS) + 100;
  const holdMs = releaseAtS === null ? durationMs : Math.round(1000 * releaseAtS);
  return { notes: [{ note: round(keyOfHz(rootHz), 2), velocity, holdMs }], durationMs };
}

function createJob(
  program: Program,
  { model, velocity }: Studied,
  longestMs = Infinity,
): RenderJob {
  const take = findTake(model, velocity);
  const durationMs = Math.min(take.durationMs, longestMs);
  const { plan } = planTake(
    program,
    { ...take, durationMs },
    { values: {}, voices: 1, durationMs },
  );
  return { program, plan, media: noMedia };
}

/** A remake has the recording's pitch. Where the detector hears another, what it infers is wrong too. */
const withoutFalsePitch = (differences: Difference[]) =>
  differences.some(({ aspect }) => aspect === 'pitch')
    ? differences.filter(({ aspect }) => !['pitch', 'brightness', 'harmonics'].includes(aspect))
    : differences;

class RemakeRun {
  constructor(
    private readonly services: RemakeServices,
    private readonly options: RemakeOptions,
  ) {}

  /** Finds the note in each recording, and fits its table. */
  async study(sources: RemakeSource[]): Promise<Studied[]> {
    const { signal, onProgress } = this.options;
    const { render } = this.services;
    onProgress(0, 'Finding the note.');
    const found = await Promise.all(
      sources.map(async ({ name, audio, note, velocity }) => {
        const excerpt = await render.run((it) => it.findExcerpt(name, audio, note), { signal });
        return { name, velocity, excerpt };
      }),
    );
    const notes = harmonize(guessVelocities(found));
    const highs = sources.map(({ fileRate }) => 0.48 * fileRate);
    let fitted = 0;
    const fitEach = (fit: (worker: Remote<RenderApi>, i: number) => Promise<FittedModel>) =>
      Promise.all(
        notes.map(async (_, i) => {
          const model = await render.run((worker) => fit(worker, i), { signal });
          onProgress(
            0.05 + (0.35 * ++fitted) / (notes.length > 1 ? 2 * notes.length : 1),
            'Fitting partials and noise.',
          );
          return model;
        }),
      );
    onProgress(0.05, 'Fitting partials and noise.');
    let models = await fitEach((worker, i) => worker.buildModel(notes[i]!.excerpt, highs[i]!));
    if (models.length > 1) {
      const [alone, rows] = [models, alignRows(models)];
      models = await fitEach((worker, i) =>
        worker.refitModel(alone[i]!, rows[i]!, notes[i]!.excerpt, highs[i]!),
      );
    }
    return Promise.all(
      notes.map(async (note, i) => {
        // The recording is compared at the level at which the patch plays it.
        const gain = (fromDb(defaultVolumeDb) * note.velocity) / defaultVelocity;
        const audio = {
          sampleRate: modelRate,
          channels: [note.excerpt.samples.map((it) => gain * it)],
        };
        const target = await render.run((worker) => worker.readTarget(audio), { signal });
        return { ...note, model: models[i]!, highHz: highs[i]!, target };
      }),
    );
  }

  /** Compiles a patch, plays each note on it, and holds that against the recording. */
  async judge(code: string, notes: Studied[]) {
    const { signal } = this.options;
    const program = await this.#compile(code);
    const results = await Promise.all(
      notes.map((note) => {
        const [job, options] = [createJob(program, note), { highHz: note.highHz, samples: true }];
        return this.services.render.run((it) => it.compare(job, note.target, options), { signal });
      }),
    );
    return { code, results, distance: round(meanOf(results.map((it) => it.distance)), 3) };
  }

  /** Fits a synth's controls to a note, and gives its code with them as the defaults. */
  async fitSynth(
    patch: SynthPatch,
    note: Studied,
    onShare: (share: number) => void,
  ): Promise<string> {
    const { signal, seed } = this.options;
    const { render, startWorkers } = this.services;
    const program = await this.#compile(writeSynthCode(patch));
    const job = createJob(program, note, searchedMs + 100);
    const { audio } = await render.run((it) => it.readTarget(note.target.audio, searchedMs), {
      signal,
    });
    const problem = {
      renderJob: job,
      objective: { kind: 'recording', audio, highHz: note.highHz },
    } as const;
    // The analysis hears a drum's tuning far better than the distance does.
    const free = freeControls(job, undefined).filter(({ label }) => label !== 'Tune');
    const params = Object.fromEntries(free.map(({ path, init }) => [path, init]));
    const workers = startWorkers((worker) => worker.openSearch(problem));
    try {
      const evaluate = evaluateOn(workers, () => workers.size, signal);
      const [distance = 1] = await evaluate([params]);
      const evolution = new Evolution({
        axes: free.map((control) => controlAxis(control, searchMargin)),
        start: { params, distance },
        seed,
        maxEvaluations: evaluationsPerSynth,
        enough: 0.01,
        gentle: true,
      });
      const onGeneration = () => onShare(evolution.evaluations / evaluationsPerSynth);
      await evolution.search(evaluate, { tuning: null, onGeneration });
      const values = free.map(({ path, label }) => [label, evolution.best.params[path]!] as const);
      return writeSynthCode({ ...patch, values: Object.fromEntries(values) });
    } finally {
      workers.terminate();
    }
  }

  async #compile(code: string): Promise<Program> {
    const source = { filename: 'remake.dsp', code, files: {} };
    const compiled = await this.services.compiler.compile(source, { signal: this.options.signal });
    if (compiled.ok) return compiled.program;
    throw Failure.from(new Error(`The remade patch does not compile: ${compiled.errors}`));
  }
}

/** Makes an instrument that sounds like the recordings. The same recordings and seed give the same text. */
export async function remake(
  services: RemakeServices,
  sources: RemakeSource[],
  options: RemakeOptions,
): Promise<Remake> {
  const { model: wanted, image, signal, onProgress } = options;
  if (wanted === 'classic' && sources.length > 1) {
    const message = 'The classic synths are fitted to one recording.';
    throw new Failure(
      'invalid_args',
      message,
      'Give one, or use the model "partials" for several.',
    );
  }
  const run = new RemakeRun(services, options);
  const notes = await run.study(sources);
  const [first] = notes as [Studied];
  onProgress(0.4, 'Playing the patch.');
  const table = wanted === 'classic' ? null : await run.judge(writePartialsCode(notes), notes);

  const mayBeSynth = wanted === 'auto' && notes.length === 1 && looksSynthetic(first.model);
  const tried = wanted === 'classic' || mayBeSynth ? findSuitable(first.model) : [];
  const candidates = [];
  for (const [i, synth] of tried.entries()) {
    const hints = findHints(first.model, first.target.profile);
    const onShare = (share: number) =>
      onProgress(0.45 + (0.5 * (i + share)) / tried.length, `Fitting the ${synth} synth.`);
    const patch = { synth, hints, name: first.name, velocity: first.velocity, values: {} };
    candidates.push({
      synth,
      ...(await run.judge(await run.fitSynth(patch, first, onShare), notes)),
    });
  }
  const [best] = candidates.sort((a, b) => a.distance - b.distance);
  const chosen =
    best && (!table || isCloseEnough(best.distance, table.distance))
      ? best
      : { ...table!, synth: null };

  const played = notes.map(({ name, model, velocity }, i) => ({
    name,
    note: model.isPitched ? Math.round(keyOfHz(model.rootHz)) : null,
    take: findTake(model, velocity),
    distance: chosen.results[i]!.distance,
  }));
  const sounds = { recording: first.target.audio, remake: chosen.results[0]!.audio! };
  const warnings = notes.flatMap(({ name, excerpt }) =>
    excerpt.remarks.map((remark) => `${name} ${remark}`),
  );
  const furthest = chosen.results.reduce((a, b) => (b.distance > a.distance ? b : a));
  const facts = {
    model: chosen.synth ? ('classic' as const) : ('partials' as const),
    note: played[0]!.note,
    take: played[0]!.take,
    distance: chosen.distance,
    differences: withoutFalsePitch(furthest.differences),
    ...(notes.length > 1 && { sources: played }),
    ...(warnings.length > 0 && { warnings }),
  };
  const summary = summarizeRemake(facts, notes, chosen.synth);
  const draw = () =>
    services.render.run((worker) => worker.drawPair(sounds.recording, sounds.remake), { signal });
  return {
    code: chosen.code,
    facts: { ...facts, summary },
    sounds,
    picture: image ? await draw() : null,
  };
}
