import { fileURLToPath } from 'node:url';
import manifest from '../package.json';

export const { version } = manifest;

// The bridge is bundled into one file, dist/bridge/famulus.js, beside dist/app.
export const programPath = fileURLToPath(import.meta.url);
export const appFolder = fileURLToPath(new URL(/* @vite-ignore */ '../app', import.meta.url));
