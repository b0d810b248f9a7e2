import Check from 'lucide-solid/icons/check';
import { createMemo, For, onMount, Show } from 'solid-js';
import type { Candidate } from '../../../shared/contract/tools/search';
import { sameJson } from '../../workspace/changes';
import { Button } from '../kit/Button';
import { preference } from '../kit/preference';
import { attempt } from '../kit/toasts';
import { forPerson } from '../kit/for-person';
import { PreviewButton } from '../listen/PreviewButton';
import { Spectrogram } from '../listen/Spectrogram';
import { useStudio } from '../studio';
import {
  createCandidateAudio,
  Panel,
  useJob,
  useCandidateValues,
  useSearchInput,
  type PanelProps,
} from './Panel';

const amounts = [
  [0.1, 'Subtle'],
  [0.25, 'Medium'],
  [0.6, 'Wild'],
] as const;

/** A card has room for what changed, and its tooltip for the figures. */
const withoutFigures = (summary: string) => summary.replace(/ \([^)]*\)/g, '');

function Card(
  props: Pick<PanelProps, 'patch'> & {
    candidate: Candidate;
    number: number;
    jobId: number;
  },
) {
  const { keep, isKept } = useCandidateValues(() => props.patch);
  const params = () => props.candidate.params;
  const jobId = createMemo(() => props.jobId);
  const sound = createCandidateAudio(() => ({ jobId: jobId(), params: params() }));
  const playable = (audio = sound()) => audio && (() => audio);
  return (
    <li class="variation" classList={{ kept: isKept(params()) }}>
      <div class="search-picture">
        <Show when={sound()}>
          {(audio) => (
            <Spectrogram small audio={audio()} label={`Spectrogram of variation ${props.number}`} />
          )}
        </Show>
        <Show when={props.candidate.score < 100}>
          <span class="variation-score">Verdict {props.candidate.score}</span>
        </Show>
      </div>
      <p title={props.candidate.summary}>{withoutFigures(props.candidate.summary)}</p>
      <div class="variation-foot">
        <PreviewButton label={`Play variation ${props.number}`} audio={playable()}>
          Play
        </PreviewButton>
        <Button
          aria-label={`Keep variation ${props.number}`}
          aria-pressed={isKept(params())}
          onClick={() => void attempt(keep(params()))}
        >
          <Show when={isKept(params())}>
            <Check />
          </Show>
          Keep
        </Button>
      </div>
    </li>
  );
}

/** Variations of the sound, each to hear and to keep. */
export function MutatePanel(props: PanelProps) {
  const { run } = useStudio();
  const { job, isBusy } = useJob(props, 'mutate');
  const { isKept } = useCandidateValues(() => props.patch);
  const input = useSearchInput(props);
  const [amount, setAmount] = preference('mutate-amount', 0.25);
  const mutate = () =>
    void attempt(run('mutate', { amount: amount(), input: input(), apply: false, waitMs: 0 }));
  /** Whether the patch still sounds as the job found it, or as one of its variations. */
  const isOfPresentSound = () => {
    const shown = job();
    if (shown?.reply.sha1 !== props.patch.sha1 || !sameJson(shown.input, input())) return false;
    const variations = shown.reply.candidates.map(({ params }) => params);
    return [{}, ...variations].some((params) => isKept({ ...shown.values, ...params }));
  };
  onMount(() => {
    if (!isOfPresentSound() && !isBusy()) mutate();
  });

  const status = () => {
    const shown = job();
    if (!shown)
      return isBusy() ? 'Another search is running.' : 'Variations of the sound appear here.';
    const { status, candidates, error } = shown.reply;
    if (error) return `${error.message} ${forPerson(error.hint)}`;
    if (status === 'running') return shown.message;
    if (!isOfPresentSound()) return 'The sound has changed since. More varies it as it is now.';
    const next =
      candidates.length > 0 ? 'More starts from the one that you keep.' : 'Try a smaller amount.';
    return `${shown.message} ${next}`;
  };

  const tools = (
    <>
      <select
        aria-label="Mutation amount"
        onChange={(event) => setAmount(Number(event.currentTarget.value))}
      >
        <For each={amounts}>
          {([share, name]) => (
            <option value={share} selected={share === amount()}>
              {name}
            </option>
          )}
        </For>
      </select>
      <Button primary disabled={isBusy()} onClick={mutate}>
        More
      </Button>
    </>
  );

  return (
    <Panel title="Mutate" tools={tools} onClose={props.onClose}>
      <p class="muted" role="status">
        {status()}
      </p>
      <Show when={job()}>
        {(shown) => (
          <ul class="variations">
            <For each={shown().reply.candidates}>
              {(candidate, index) => (
                <Card
                  patch={props.patch}
                  candidate={candidate}
                  number={index() + 1}
                  jobId={shown().id}
                />
              )}
            </For>
          </ul>
        )}
      </Show>
    </Panel>
  );
}
