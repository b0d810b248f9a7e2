import type { tools } from '../../shared/tools';
import type { Handlers } from './context';
import { editingHandlers } from './editing';
import { fileHandlers } from './files';
import { historyHandlers } from './history';
import { libraryHandlers } from './library';
import { listenHandlers } from './listen';
import { renderHandlers } from './render';
import { sessionHandlers } from './sessions';
import { viewHandlers } from './views';

export const handlers: Handlers<typeof tools> = {
  ...editingHandlers,
  ...listenHandlers,
  ...renderHandlers,
  ...viewHandlers,
  ...libraryHandlers,
  ...sessionHandlers,
  ...historyHandlers,
  ...fileHandlers,
};
