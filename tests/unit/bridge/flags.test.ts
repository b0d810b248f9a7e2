import { beforeEach, expect, test, vi } from 'vitest';
import { parseOptions, parseFlags } from '../../../bridge/cli/flags';
import { UsageError } from '../../../shared/contract/invalid';
import { parseTake } from '../../../shared/engine/measure/take-flags';

beforeEach(() => {
  vi.stubEnv('FAMULUS_TOKEN', '');
  return () => vi.unstubAllEnvs();
});
const flagsOf = (line: string) => parseFlags(line.split(' ')).values;
const optionsOf = (line: string) => parseOptions(flagsOf(line));

test.each([
  ['serve', { port: 7777, host: null, public: false, token: null, callMs: 50_000 }],
  ['--ws-addr 127.0.0.1:9000 --request-timeout 60s', { port: 9000, token: null, callMs: 60_000 }],
  ['-ws-addr=:9000 -request-timeout 1m30s -debug', { host: null, callMs: 90_000, debug: true }],
  ['--ws-addr [::1]:9000', { host: '::1', token: null }],
  ['--allow-origin https://App.example/famulus/', { allowOrigins: ['https://app.example'] }],
  ['--public --token mine', { token: 'mine' }],
])('%s', (line, options) => {
  expect(optionsOf(line)).toMatchObject(options);
});

test.each(['--public', '--host studio.example', '--host 0.0.0.0', '--ws-addr 0.0.0.0:9000'])(
  '%s makes a token',
  (line) => {
    expect(optionsOf(line).token).toMatch(/^[\w-]{32}$/);
    expect(optionsOf(line).token).not.toBe(optionsOf(line).token);
  },
);

test('the flags of render and check make a take', () => {
  const line =
    '--duration 1.5 --rate 44100 --set /a/b=c=-3 --note C4,Bb2@0+1 --note 61@250ms --input sine:1000';
  expect(parseTake(flagsOf(line))).toEqual({
    durationMs: 1500,
    sampleRate: 44_100,
    paramSetup: { '/a/b=c': -3 },
    notes: [
      { note: 60, atMs: 0 },
      { note: 46, atMs: 0, holdMs: 1000 },
      { note: 61, atMs: 250 },
    ],
    input: { type: 'sine', hz: 1000 },
  });
  expect(parseTake(flagsOf('--input sine.wav'))).toEqual({
    input: { type: 'file', path: 'sine.wav' },
  });
});

test.each([
  '--port 0',
  '--port 80a',
  '--port',
  '--prot 1',
  '--tab maybe',
  '--tools few',
  '--token=',
  '--ws-addr localhost',
  '--allow-origin *',
  '--request-timeout soon',
  '--duration 1.2.3',
  '--rate fast',
  '--set freq',
  '--set freq=',
  '--note H4',
  '--input sine:low',
])('%s is a usage error', (line) => {
  expect(() => [optionsOf(line), parseTake(flagsOf(line))]).toThrow(UsageError);
});
