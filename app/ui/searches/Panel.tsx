import X from 'lucide-solid/icons/x';
import { createMemo, createSignal, type Accessor, type JSX } from 'solid-js';
import type { Params } from '../../../shared/contract/tools/fields';
import type { Take } from '../../../shared/contract/tools/take';
import type { Audio } from '../../../shared/engine/analysis/audio';
import type { CandidateTake } from '../../commands/studio';
import type { LivePatch } from '../../live/live';
import type { EvolveJob } from '../../services/evolve';
import { recentJobs, type Job } from '../../services/jobs';
import type { MutateJob } from '../../services/mutate';
import { IconButton } from '../kit/Button';
import { attempt } from '../kit/toasts';
import { createLatestResult } from '../listen/latest-result';
import { useStudio, watch } from '../studio';
import './search.css';

/** A search finds a new best many times a second, and each render takes time from it. */
const everyMs = 600;

/** The sound of the latest candidate. One that traps has none. */
export function createCandidateAudio(wanted: Accessor<CandidateTake>): Accessor<Audio | undefined> {
  const { run } = useStudio();
  let rested: Promise<unknown> = Promise.resolve();
  return createLatestResult(wanted, async (take, signal) => {
    await rested;
    rested = new Promise((resolve) => setTimeout(resolve, everyMs));
    return run('render_candidate', take, { signal });
  }).value;
}

export interface PanelProps {
  patch: LivePatch;
  onClose: () => void;
}

interface JobsByTool {
  mutate: Job & MutateJob;
  evolve: Job & EvolveJob;
}

/** The running or last job of a tool, whoever started it, if it is on this patch. */
export function useJob<Tool extends keyof JobsByTool>(props: PanelProps, tool: Tool) {
  const latest = watch(useStudio().jobs);
  const job = createMemo(() =>
    recentJobs(latest()).find(
      (job): job is JobsByTool[Tool] =>
        job.reply.tool === tool && job.filename === props.patch.filename,
    ),
  );
  return { job, isBusy: () => latest()?.reply.status === 'running' };
}

/** The input that is chosen in Run, where a search can feed it to this patch. */
export function useSearchInput(props: PanelProps): Accessor<Take['input']> {
  const state = watch(useStudio().store);
  const input = () => {
    const { type, ...rest } = state().tab.input;
    const isFed = props.patch.inputs > 0 && type !== 'silence' && type !== 'microphone';
    return isFed ? { type, ...rest } : undefined;
  };
  return input;
}

/** `keep` sets a candidate's values on the controls that still exist; `isKept` says if they are set. */
export function useCandidateValues(patch: Accessor<LivePatch>) {
  const { live, run } = useStudio();
  const values = watch(live.values);
  const known = (params: Params) =>
    Object.entries(params).filter(([path]) => patch().controls.some((it) => it.path === path));
  return {
    isKept: (params: Params) => known(params).every(([path, value]) => values()[path] === value),
    keep: (params: Params) => run('set_run_params', { params: Object.fromEntries(known(params)) }),
  };
}

/** A card above the controls. It is no dialog, so that the person can play and edit meanwhile. */
export function Panel(props: {
  title: string;
  tools: JSX.Element;
  onClose: () => void;
  /** With it, the card takes files that are dropped on it. */
  onDrop?: (files: File[]) => Promise<void>;
  children: JSX.Element;
}) {
  const [isOver, setOver] = createSignal(false);
  const takes = ({ dataTransfer }: DragEvent) =>
    Boolean(props.onDrop && dataTransfer?.types.includes('Files'));
  const onDrop = (event: DragEvent) => {
    setOver(false);
    if (!props.onDrop || !takes(event)) return;
    event.preventDefault();
    void attempt(props.onDrop([...(event.dataTransfer?.files ?? [])]));
  };
  return (
    <section
      class="search"
      classList={{ over: isOver() }}
      aria-label={props.title}
      data-takes-drops={props.onDrop && ''}
      onDragOver={(event) => setOver(takes(event)) && event.preventDefault()}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <div class="search-head">
        <h2 class="heading">{props.title}</h2>
        <div class="search-tools">{props.tools}</div>
        <IconButton quiet label={`Close ${props.title}`} icon={X} onClick={() => props.onClose()} />
      </div>
      {props.children}
    </section>
  );
}
