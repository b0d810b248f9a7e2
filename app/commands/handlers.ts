import type { tools } from '../../shared/contract/tools';
import type { Handlers } from '../services/context';
import { controlHandlers } from './controls';
import { editingHandlers } from './editing';
import { exchangeHandlers } from './exchange';
import { fileHandlers } from './files';
import { historyHandlers } from './history';
import { jobHandlers } from './jobs';
import { libraryHandlers } from './library';
import { listenHandlers } from './listen';
import { noteHandlers } from './notes';
import { presetHandlers } from './presets';
import { orbitHandlers } from './orbit';
import { measureHandlers } from './measure';
import { renderHandlers } from './render';
import { searchHandlers } from './search';
import { sessionHandlers } from './sessions';
import { soundHandlers } from './sounds';
import { spectrumHandlers } from './spectra';
import { transportHandlers } from './transport';
import { viewHandlers } from './views';

export const handlers: Handlers<typeof tools> = {
  ...editingHandlers,
  ...listenHandlers,
  ...measureHandlers,
  ...renderHandlers,
  ...searchHandlers,
  ...jobHandlers,
  ...viewHandlers,
  ...transportHandlers,
  ...controlHandlers,
  ...noteHandlers,
  ...spectrumHandlers,
  ...presetHandlers,
  ...soundHandlers,
  ...libraryHandlers,
  ...sessionHandlers,
  ...historyHandlers,
  ...exchangeHandlers,
  ...fileHandlers,
  ...orbitHandlers,
};
