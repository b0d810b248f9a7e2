import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { root } from '../../scripts/setup.js';
import { isToolName } from '../../shared/contract/tools';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import type { Sandbox } from './sandbox';
import { plant } from './sharing';
import { hzOf } from './tones';

/** A fenced block of a page. docs/maintainers/testing.md says what each kind does. */
export interface Block {
  language: string;
  /** The word after the language: a tool, a filename, `reply` or `output`. */
  name: string;
  text: string;
}

export const readBlocks = (page: string): Block[] =>
  [...page.matchAll(/^( *)```(\w+) ?(\S*)\n([^]*?)^\1```/gm)].map(
    ([, indent, language, name, text]) => ({
      language,
      name,
      text: text.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
    }),
  );

/** A struck C5 of 1.5 s, with the partials of a small bell. */
function bell() {
  const partials = [
    [1, 0.4, 3],
    [2, 0.2, 4],
    [3.01, 0.1, 6],
    [4.2, 0.05, 9],
  ];
  const samples = Float32Array.from({ length: 72_000 }, (_, i) => {
    const t = i / 48_000;
    const wave = ([ratio, level, decay]) =>
      level * Math.exp(-decay * t) * Math.sin(2 * Math.PI * ratio * hzOf(72) * t);
    return Math.min(1, t / 0.002) * partials.map(wave).reduce((sum, x) => sum + x);
  });
  return encodeWav([samples], 48_000);
}

/** What the guide takes its reader's folder to hold. */
function readersFiles() {
  const examples = join(root, 'public/examples');
  const patches = readdirSync(examples)
    .filter((name) => name.endsWith('.dsp'))
    .map((name) => [`patches/${name}`, readFileSync(join(examples, name))]);
  return { ...Object.fromEntries(patches), 'bell.wav': bell() };
}

const toPattern = (text: string, wildcard: string) =>
  text
    .split(wildcard)
    .map((piece) => piece.replace(/[^\w\s]/g, (mark) => (mark > '~' ? mark : `\\${mark}`)))
    .join('[^]*');

/** A reply as a page shows it, where `…` stands for any text. */
function parseShown(text: string) {
  return JSON.parse(text, (_key, value) => {
    if (typeof value !== 'string' || !value.includes('…')) return value;
    return expect.stringMatching(new RegExp(`^${toPattern(value, '…')}$`));
  });
}

/** The arguments of each `famulus` in a script, with its comment. */
function famulusLines(script: string, folder: string) {
  const expand = (word: string) => {
    if (!word.includes('*')) return [word];
    const pattern = new RegExp(`^${toPattern(basename(word), '*')}$`);
    const names = readdirSync(join(folder, dirname(word))).filter((name) => pattern.test(name));
    return names.map((name) => join(dirname(word), name));
  };
  const lines = script
    .replaceAll('\\\n', '')
    .matchAll(/(?:^|-- )famulus\b(.*?) *&?(?: +# (.*))?$/gm);
  return [...lines].map(([, line, comment = '']) => {
    const words = [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)];
    return { args: words.flatMap(([, a, b, bare]) => a ?? b ?? expand(bare)), comment };
  });
}

const endsByItself = ['render', 'check', 'remake', 'export', 'doctor'];

/** Does what a page's blocks say, in order, and holds the results to what they show. */
export async function followPage(blocks: Block[], sandbox: Sandbox): Promise<void> {
  plant(sandbox.dir, readersFiles());
  let assistant, code, reply, printed;

  async function call(name, args) {
    assistant ??= await sandbox.mcp(['--no-auto-render']);
    const takesCode = ['submit', 'run_script'].includes(name);
    reply = await assistant.call(name, { ...(takesCode && { code }), ...args });
    while (reply.status === 'running') {
      const again = name === 'render_song' ? [name, args] : ['get_job', { waitMs: 45_000 }];
      reply = await assistant.call(...again);
    }
    expect(reply.status, JSON.stringify(reply)).not.toBe('failed');
  }

  async function runScript(script) {
    for (const { args, comment } of famulusLines(script, sandbox.dir)) {
      const isRun = endsByItself.includes(args[0]) && !comment.startsWith('takes');
      // With --version, the flags are read and nothing is done.
      const ended = await sandbox.run(isRun ? args : [...args, '--version']);
      printed = ended.stdout + ended.stderr;
      const wanted = Number(/^exits (\d)/.exec(comment)?.[1] ?? 0);
      expect(ended.code, `famulus ${args.join(' ')}\n${printed}`).toBe(wanted);
    }
  }

  for (const { language, name, text } of blocks) {
    if (name.includes('.')) plant(sandbox.dir, { [name]: text });
    else if (name === 'reply') expect.soft(reply).toMatchObject(parseShown(text));
    else if (name === 'output') {
      for (const line of text.trim().split('\n')) {
        expect.soft(printed).toMatch(new RegExp(toPattern(line.trim(), '…')));
      }
    } else if (name) {
      expect(isToolName(name), `${name} is no tool`).toBe(true);
      await call(name, JSON.parse(text));
    } else if (language === 'json') expect(JSON.parse(text)).not.toHaveProperty('cmd');
    else if (language === 'sh') await runScript(text);
    else code = text;
  }
}
