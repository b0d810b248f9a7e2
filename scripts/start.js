import { pathToFileURL } from 'node:url';
import { bridgePath, ensureBuilt } from './setup.js';

ensureBuilt();
// The bridge runs in this process, so it gets the arguments and the signals.
await import(pathToFileURL(bridgePath).href);
