import type { z } from 'zod';
import { compareTools } from './compare';
import { controlTools } from './controls';
import { editingTools } from './editing';
import { exchangeTools } from './exchange';
import { fileTools } from './files';
import { historyTools } from './history';
import { jobTools } from './jobs';
import { libraryTools } from './library';
import { listenTools } from './listen';
import { noteTools } from './notes';
import { presetTools } from './presets';
import { orbitTools } from './orbit';
import { measureTools } from './measure';
import { pluginTools } from './plugin';
import { projectTools } from './projects';
import { remakeTools } from './remake';
import { renderTools } from './render';
import { searchTools } from './search';
import { sessionTools } from './sessions';
import { songTools } from './songs';
import { soundTools } from './sounds';
import { spectrumTools } from './spectra';
import type { Tool } from './tool';
import { transportTools } from './transport';
import { viewTools } from './views';

/** The contract: every command, by its name. */
export const tools = {
  ...editingTools,
  ...listenTools,
  ...measureTools,
  ...compareTools,
  ...renderTools,
  ...searchTools,
  ...remakeTools,
  ...jobTools,
  ...songTools,
  ...viewTools,
  ...transportTools,
  ...controlTools,
  ...noteTools,
  ...spectrumTools,
  ...presetTools,
  ...soundTools,
  ...libraryTools,
  ...sessionTools,
  ...historyTools,
  ...exchangeTools,
  ...pluginTools,
  ...fileTools,
  ...projectTools,
  ...orbitTools,
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof tools;

/** The arguments as a caller gives them, before defaults. */
export type Args<Name extends ToolName> = z.input<(typeof tools)[Name]['input']>;
export type Reply<Name extends ToolName> = z.output<(typeof tools)[Name]['output']>;

export const isToolName = (name: string): name is ToolName => Object.hasOwn(tools, name);
