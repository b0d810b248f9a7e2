import type { tools } from '../../shared/tools';
import type { Handlers } from './context';
import { editingHandlers } from './editing';
import { fileHandlers } from './files';
import { historyHandlers } from './history';
import { renderHandlers } from './render';
import { sessionHandlers } from './sessions';
import { viewHandlers } from './views';

export const handlers: Handlers<typeof tools> = {
  ...editingHandlers,
  ...renderHandlers,
  ...viewHandlers,
  ...sessionHandlers,
  ...historyHandlers,
  ...fileHandlers,
};
