import type { z } from 'zod';
import type { Watched } from '../../shared/contract/cell';
import type { Verdict } from '../../shared/contract/tools/report';
import type { Tool } from '../../shared/contract/tools/tool';
import type { LibraryService } from '../../shared/engine/compiler/library/service';
import type { CompileService } from '../../shared/engine/compiler/service';
import type { ListenOutcome } from '../../shared/engine/measure/listen';
import type { RenderService } from '../../shared/engine/workers/render-service';
import type { StartWorkers } from '../../shared/engine/workers/search-workers';
import type { LiveEngine } from '../live/engine';
import type { WorkspaceStorage } from '../storage/open';
import type { SoundStore } from '../storage/sounds';
import type { Layout } from '../workers/layout-service';
import type { RunScript } from '../workers/script-service';
import type { Activity } from './activity';
import type { Call, RenderFolder } from './call';
import type { CommandMemory } from './command-memory';
import type { CurrentPatch } from './current-patch';
import type { JobSlot } from './jobs';
import type { Songs } from './songs/songs';

/** A verdict with what the studio shows and plays of it; `listening` is null for an error. */
export interface Judgement {
  verdict: Verdict;
  listening: ListenOutcome | null;
}

/** The verdicts on the active patch. */
export interface VerdictState {
  /** The sound has changed since `latest`, and its verdict is on the way. */
  due: boolean;
  latest: Judgement | null;
  /** The last one before `latest` that was heard. */
  previous: Judgement | null;
}

/** What the commands are handed: storage, workers and audio. */
export interface Context extends Pick<
  WorkspaceStorage,
  'store' | 'texts' | 'drafts' | 'typing' | 'recordings' | 'notices' | 'projects'
> {
  sounds: SoundStore;
  compiler: CompileService;
  library: LibraryService;
  render: RenderService;
  startWorkers: StartWorkers;
  layout: Layout;
  live: LiveEngine;
  /** The active patch as last compiled, for what follows it. A command calls `loadPatch`. */
  patch: Watched<CurrentPatch>;
  verdicts: Watched<VerdictState>;
  jobs: JobSlot;
  songs: Songs;
  runScript: RunScript;
  /** Null while no bridge is connected. */
  renderFolder: () => RenderFolder | null;
  activity: Activity;
  /** The address that share links start with. */
  shareBase: () => string;
  memory: CommandMemory;
}

/** A handler for each tool of a family, typed by the contract. */
export type Handlers<Family extends Record<string, Tool>> = {
  [Name in keyof Family]: (
    args: z.output<Family[Name]['input']>,
    call: Call,
    app: Context,
  ) => z.output<Family[Name]['output']> | Promise<z.output<Family[Name]['output']>>;
};
