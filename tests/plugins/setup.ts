import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dpf } from './tools';

const programs = ['cmake', 'make', 'g++', 'clang-format', 'lv2file', 'ardour7-lua'];

export default function requireTools() {
  const isThere = (program: string) =>
    spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
  if (programs.every(isThere) && existsSync(dpf)) return;
  throw new Error(
    'These tests need Debian 12, and: apt install cmake make g++ clang-format dpf-source lv2file ardour',
  );
}
