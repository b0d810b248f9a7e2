import { Failure } from '../../shared/contract/errors';
import { contractVersion, type McpSettings } from '../../shared/contract/protocol';
import { claudeCodeCommand, mcpServersJson } from '../../shared/contract/mcp-setup';
import { version } from '../about';
import { findChrome, findProgram } from '../chrome/find.js';
import { noChrome } from '../chrome/headless';
import { renderFolder } from '../files/renders';
import { localUrl, otherVersion, portTaken, identifyServer, wantsToken } from '../join/identify';
import { appOrigin, mcpSettings, type Options } from '../options';
import { isListenedOn } from '../port';
import { print, type CliCommand, type Invocation } from './command';
import { openTemporaryTab } from './temporary-tab';

/** `famulus doctor`: checks this machine, and prints settings for MCP clients. */
export const doctor: CliCommand = async (invocation) => {
  const { options, stop } = invocation;
  /** Each gives what it found, or throws what is wrong. */
  const checks: Record<string, () => Promise<string> | string> = {
    Node: checkNode,
    Chrome: checkChrome,
    Port: () => checkPort(options),
    Tab: () => checkHeadlessTab(invocation),
    Renders: renderFolder,
    ffmpeg: () => findProgram('ffmpeg') ?? 'not found, so /api/audio serves WAV in place of MP3',
  };

  print(`Famulus ${version}\n`);
  let failed = false;
  for (const [name, check] of Object.entries(checks)) {
    try {
      print(`ok    ${name.padEnd(8)} ${await check()}`);
    } catch (error) {
      stop.throwIfAborted();
      const { message, hint } = Failure.from(error);
      print(`FAIL  ${name.padEnd(8)} ${message}\n${' '.repeat(15)}${hint}`);
      failed = true;
    }
  }
  print(describeSettings(mcpSettings(options)));
  return failed ? 1 : 0;
};

function checkNode(): string {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return `${process.version}, ${process.execPath}`;
  throw new Failure('internal', `Node ${process.version} is too old.`, 'Install 20.19 or later.');
}

function checkChrome(): string {
  const chrome = findChrome();
  if (chrome === null) throw noChrome();
  return chrome;
}

async function checkPort({ port, token }: Options): Promise<string> {
  const base = localUrl(port);
  const finding = await identifyServer(base, token, 4_000);
  if (finding.found === 'nothing' && !(await isListenedOn(port))) return `${port} is free`;
  if (finding.found === 'locked') throw wantsToken(base, token);
  if (finding.found !== 'famulus') throw portTaken(port);
  if (finding.contract !== contractVersion) throw otherVersion(base, finding.version);
  return `Famulus is at ${appOrigin(port)}, with ${finding.tab ? `a ${finding.tab}` : 'no'} tab`;
}

async function checkHeadlessTab(invocation: Invocation): Promise<string> {
  const started = performance.now();
  const tab = await openTemporaryTab(invocation);
  try {
    await tab.call('submit', { code: 'process = 0.5;' });
    await tab.call('render_audio', { detail: 'wav', durationMs: 10 });
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    return `a headless tab started, compiled and rendered in ${seconds} s`;
  } finally {
    await tab.close();
  }
}

const describeSettings = (settings: McpSettings) =>
  [
    '\nFor Claude Code, run:',
    claudeCodeCommand(settings),
    'For Claude Desktop and Cursor (in VS Code, write "servers" for "mcpServers"):',
    mcpServersJson(settings),
  ].join('\n\n');
