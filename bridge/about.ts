import { fileURLToPath } from 'node:url';
import manifest from '../package.json';

export const { version } = manifest;

// Every part of the bundled bridge lies in dist/bridge, beside dist/app.
export const programPath = fileURLToPath(new URL(/* @vite-ignore */ 'famulus.js', import.meta.url));
export const appFolder = fileURLToPath(new URL(/* @vite-ignore */ '../app', import.meta.url));
