import { sayList } from '../../contract/wording';
import { clamp } from '../analysis/audio';
import { noteName } from '../analysis/notes';
import { sentence } from '../analysis/words';
import { resolveControl } from '../player/control-paths';
import { isInstrument } from '../player/controls';
import { whyFixed } from '../player/plan';
import type { RenderJob } from '../player/render';
import type { RenderService } from '../workers/render-service';
import { findKeyRange } from './default-take';
import { asListened } from './listen';
import { describePlayback } from './playback';
import { type Scan, type ScanVariants, type TrialRunner, type Variant, scanControls } from './scan';
import { faultVerbs } from './sweep';
import { type PreparedTake, echoTake } from './take';
import { type ScanBudget, TrialQueue } from './trial-queue';

interface ScanOptions extends ScanBudget {
  /** By default, every control. */
  paths: string[] | undefined;
}

const mostNamed = 6;

const named = (paths: string[]) =>
  sayList(
    paths.map((path) => path.slice(path.lastIndexOf('/') + 1)),
    mostNamed,
  );

function summarizeScan(
  { controls, inert, failures, corners }: Scan,
  { notes }: ScanVariants,
  isComplete: boolean,
): string {
  const counted = (count: number, what: string) => `${count} ${what}${count === 1 ? '' : 's'}`;
  const faults = Object.entries(faultVerbs).flatMap(([kind, verb]) => {
    const found = failures.filter((failure) => failure.kind === kind);
    const paths = [...new Set(found.flatMap(({ params }) => Object.keys(params)))];
    if (found.length === 0) return [];
    const keys = new Set(found.flatMap(({ note }) => (note === undefined ? [] : noteName(note))));
    const on = found.every(({ note }) => note !== undefined) ? `, on ${sayList([...keys])}` : '';
    return `it ${verb} ${paths.length > 0 ? `at some values of ${named(paths)}` : 'as it is set'}${on}`;
  });
  const phrases = [
    controls.length === 0
      ? 'it has no controls to scan'
      : `scanned ${counted(controls.length, 'control')}${corners > 0 ? ` and ${counted(corners, 'corner')}` : ''}`,
    notes.length > 0 && `also played ${sayList(notes.map(noteName))}`,
    inert.length > 0 && `${named(inert)} ${inert.length > 1 ? 'do' : 'does'} nothing`,
    faults.join('; ') || 'no value that was played traps, gives NaN, runs away or clips',
    !isComplete && 'time ran out before the end: give fewer paths, or a shorter durationMs',
  ];
  return phrases.flatMap((part) => (part ? sentence(part) : [])).join(' ');
}

/** C2, C6 and C7, within the patch's range. A cutoff that is past the rate itself is stable again. */
const outerNotes = [36, 84, 96];
/** Above the threshold of any compressor or limiter. */
const louderDb = 6;

function chooseVariants({
  patch: { controls },
  renderJob: { program, plan },
  open,
}: PreparedTake): ScanVariants {
  const struck = plan.events.filter(({ type }) => type === 'noteOn');
  const range = open?.notes && struck.length === 1 && findKeyRange(controls);
  const isEffect = program.process.description.inputs > 0 && !isInstrument(controls);
  return {
    isEffect,
    notes: range ? [...new Set(outerNotes.map((key) => clamp(key, ...range)))] : [],
    louderDb: isEffect && open?.inputs ? louderDb : undefined,
  };
}

function withVariant(job: RenderJob, variant: Variant): RenderJob {
  const { events, inputs } = job.plan;
  const change =
    'note' in variant
      ? { events: events.map((it) => (it.type === 'set' ? it : { ...it, note: variant.note })) }
      : {
          inputs: inputs.map((it) =>
            it.type === 'phrase' ? { ...it, levelDb: variant.inputDb } : it,
          ),
        };
  return { ...job, plan: { ...job.plan, ...change } };
}

/** The take with the fair verdict's changes, if the patch would not play without them. */
async function makePlayable(render: RenderService, asked: PreparedTake, job: ScanBudget['job']) {
  const { renderJob, open } = asked;
  const start = await render.run((worker) => worker.trial(renderJob, {}, true), job());
  if (start.traits || start.fault?.kind === 'dsp_trap')
    return { prepared: asked, start, preface: undefined };
  const heard = await render.run((worker) => worker.listen(renderJob, {}, { open }), job());
  const prepared = asListened(asked, heard);
  const again = await render.run((worker) => worker.trial(prepared.renderJob, {}, false), job());
  return { prepared, start: again, preface: heard.preface };
}

/** The reply of `scan_params`. Its trials are spread over the render workers. */
export async function scanParams(
  render: RenderService,
  given: PreparedTake,
  { paths, ...budget }: ScanOptions,
) {
  const { prepared, start, preface } = await makePlayable(render, given, budget.job);
  const { patch, renderJob, warnings } = prepared;
  const asked = [
    ...new Set(paths?.map((path) => resolveControl(patch.controls, path)) ?? patch.controls),
  ];
  const { plan } = renderJob;
  const free = asked.filter((control) => !whyFixed(control, plan));

  const queue = new TrialQueue(render, budget, start.ms);
  const attempt: TrialRunner = (changes, wantsTraits, variant) => {
    const played = variant ? withVariant(renderJob, variant) : renderJob;
    return queue.run((worker) => worker.trial(played, changes, wantsTraits));
  };
  const variants = chooseVariants(prepared);
  const found = await scanControls(free, start, attempt, variants);

  // What differs from the defaults or from the live values, so that either start reproduces it.
  const hasNotes = plan.events.some(({ type }) => type === 'noteOn');
  const base = patch.controls.flatMap(({ path, init, role }): [string, number][] => {
    const value = plan.values[path] ?? init;
    const isPlain = value === init && value === patch.values[path];
    return isPlain || (role !== null && hasNotes) ? [] : [[path, value]];
  });
  return {
    summary: [
      preface,
      describePlayback(renderJob).description,
      summarizeScan(found, variants, queue.skipped === 0),
    ]
      .filter(Boolean)
      .join(' '),
    controls: asked.map(
      (control) =>
        found.controls[free.indexOf(control)] ?? {
          path: control.path,
          effect: `Not scanned: ${whyFixed(control, plan) ?? ''}.`,
          changes: [],
        },
    ),
    failures: found.failures.map((it) => ({
      ...it,
      params: { ...Object.fromEntries(base), ...it.params },
    })),
    sha1: patch.sha1,
    take: echoTake(prepared),
    ...(warnings.length > 0 && { warnings }),
  };
}
