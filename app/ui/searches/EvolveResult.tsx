import { createMemo, For, Show } from 'solid-js';
import { sayList } from '../../../shared/contract/wording';
import { framesOf, measureLevels } from '../../../shared/engine/analysis/audio';
import { sayEvaluations } from '../../../shared/engine/search/summary';
import type { LivePatch } from '../../live/live';
import type { EvolveJob, GenerationBest } from '../../services/evolve';
import type { Job } from '../../services/jobs';
import { askToSavePreset } from '../controls/Presets';
import { Button } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { useStudio } from '../studio';
import { createCandidateAudio, useCandidateValues } from './Panel';
import { SoundFigure } from './SoundFigure';

/** The axis spans at least this many evaluations. */
const leastSpan = 500;

/** The distance as it falls, from where it began down to 0, against the evaluations. */
function Curve(props: { samples: GenerationBest[]; total: number }) {
  const points = () => {
    const top = props.samples[0]?.distance || 1;
    const last = props.samples.at(-1)?.evaluations ?? 1;
    const span = Math.max(2, last, Math.min(props.total, leastSpan)) - 1;
    return props.samples.map(({ evaluations, distance }) => [
      (100 * (evaluations - 1)) / span,
      100 * (1 - distance / top),
    ]);
  };
  const area = () => [[0, 100], ...points(), [points().at(-1)?.[0] ?? 0, 100]];
  return (
    <svg
      class="curve"
      role="img"
      aria-label="The distance as it falls"
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
    >
      <polygon points={area().join(' ')} />
      <polyline points={points().join(' ')} />
    </svg>
  );
}

/** One evolve, as it runs and once it has ended. */
export function EvolveResult(props: { job: Job & EvolveJob; patch: LivePatch }) {
  const { keep, isKept } = useCandidateValues(() => props.patch);
  const studio = useStudio();
  const reply = () => props.job.reply;
  const jobId = createMemo(() => props.job.id);
  const objective = createMemo(() => props.job.objective);
  const best = createMemo(() => props.job.best);
  const isRunning = () => reply().status === 'running';
  const isBetter = () => reply().distanceAfter < reply().distanceBefore;

  const target = createMemo(() => {
    const toward = objective();
    return toward.kind === 'recording' ? toward.audio : undefined;
  });
  const before = createCandidateAudio(() => ({
    jobId: jobId(),
    params: {},
  }));
  const found = createCandidateAudio(() => {
    const recording = target();
    return {
      jobId: jobId(),
      params: best(),
      frames: recording && framesOf(recording),
    };
  });
  /** Both pictures have one scale, so that they can be compared. */
  const topDb = createMemo(() => {
    const audio = target();
    return audio ? measureLevels(audio).peakDbFS : 0;
  });

  const outcome = () => {
    const { error, preset, params } = reply();
    if (error) return `${error.message} ${forPerson(error.hint)}`;
    if (isRunning()) return 'Play and edit meanwhile, if you like.';
    if (!isBetter()) return 'Nothing came closer than the patch as it is.';
    if (isKept(params)) return 'The controls are set to it.';
    return preset
      ? `The patch changed meanwhile, so this is kept as the preset “${preset}”.`
      : 'The controls are not set to it.';
  };
  const limits = () =>
    reply().atLimit.map(({ path, end }) => `${path.replace(/^.*\//, '')} is at its ${end}imum`);
  const notes = () => [
    ...(limits().length > 0
      ? [{ message: `${sayList(limits())}.`, hint: 'A wider range may come closer.' }]
      : []),
    ...reply().issues.filter(({ severity }) => severity !== 'info'),
    ...reply().differences,
  ];

  return (
    <>
      <div class="fit-pair">
        <SoundFigure
          title={target() ? props.job.name : 'Before'}
          name={target() ? 'the target' : 'the sound before'}
          audio={target() ?? before()}
          topDb={topDb()}
        />
        <SoundFigure
          title={isRunning() ? 'Best so far' : 'Best'}
          name="the best"
          audio={found()}
          topDb={topDb()}
        />
      </div>
      <div class="fit-figures">
        <span>
          Distance <span class="muted">{reply().distanceBefore.toFixed(3)} →</span>{' '}
          <strong>{reply().distanceAfter.toFixed(3)}</strong>
        </span>
        <span class="muted">{sayEvaluations(reply().evaluations)}</span>
      </div>
      <Curve samples={props.job.curve} total={props.job.total} />
      <div class="fit-outcome">
        <p role="status" classList={{ problem: Boolean(reply().error), muted: isRunning() }}>
          {outcome()}
        </p>
        <Show when={!isRunning() && isBetter() && !isKept(reply().params)}>
          <Button onClick={() => void attempt(keep(reply().params))}>Set the controls</Button>
        </Show>
        <Show when={!isRunning() && isBetter()}>
          <Button
            onClick={() =>
              void attempt(askToSavePreset(studio, props.patch, { params: reply().params }))
            }
          >
            Save as preset…
          </Button>
        </Show>
      </div>
      <For each={reply().warnings}>{(warning) => <p class="muted">{forPerson(warning)}</p>}</For>
      <Show when={!isRunning() && notes().length > 0}>
        <ul class="fit-notes" aria-label="What is left">
          <For each={notes()}>
            {({ message, hint }) => (
              <li>
                {message} <span class="muted">{forPerson(hint)}</span>
              </li>
            )}
          </For>
        </ul>
      </Show>
    </>
  );
}
