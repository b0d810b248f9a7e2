import { ensureBuilt } from './setup.js';

ensureBuilt({ force: !process.argv.includes('--if-stale') });
