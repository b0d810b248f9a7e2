import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureInstalled, root } from './setup.js';

ensureInstalled();
const { runnerImport } = await import('vite');
/** @type {{ module: typeof import('./tool-docs.ts') }} */
const { module } = await runnerImport(join(root, 'scripts/tool-docs.ts'));
writeFileSync(join(root, 'docs/reference/tools.md'), module.toolDocs());
