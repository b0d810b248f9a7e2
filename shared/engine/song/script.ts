// Runs JavaScript on a song, in QuickJS. It reaches nothing but the song's edits and a log.
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core';
import type { QuickJSContext, QuickJSHandle, QuickJSWASMModule } from 'quickjs-emscripten-core';
import { Failure, type FailureData } from '../../contract/errors';
import { formatBytes, KiB, limits } from '../../contract/limits';
import type { SongEditName } from '../../contract/tools/song-edits';
import { seededRandom } from '../random';
import { applySongEdit, songEditNames } from './edits';
import { suggest } from './problem';
import { tooSlow } from './script-limits';
import type { Song } from './song';

/** The song after a script, and what the script logged. */
export interface ScriptResult {
  song: Song;
  log: string[];
}

const scriptName = 'script.js';
const pageBytes = 64 * KiB;
/** Small enough that QuickJS reports endless recursion before the host's own stack ends. */
const stackBytes = 96 * KiB;
const mostLogged = { lines: 100, chars: 1000 };

/** Sets up a script's globals, in the sandbox. Only text and numbers cross to the host. */
const prelude = `(names, edit, read, write, random) => {
  const { parse, stringify } = JSON;
  let copy;
  for (const name of parse(names)) {
    globalThis[name] = (args) => {
      copy = undefined;
      const failure = parse(edit(name, stringify(args) ?? '{}'));
      if (failure) throw Object.assign(new Error(name + ': ' + failure.message), { failure });
    };
  }
  Object.defineProperty(globalThis, 'song', {
    get: () => (copy ??= parse(read(), (_, value) => Object.freeze(value))),
  });
  const show = (value) =>
    (typeof value === 'object' && !(value instanceof Error) && stringify(value)) || String(value);
  const log = (...values) => write(values.map(show).join(' '));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  Math.random = random;
}`;

let loaded: Promise<QuickJSWASMModule> | undefined;

/** Loads QuickJS, unless it is there. Its own count of memory misses arrays, so the wasm's is capped. */
export async function loadQuickJs(): Promise<QuickJSWASMModule> {
  const pages = limits.scriptBytes / pageBytes;
  const wasmMemory = () =>
    Promise.resolve(new WebAssembly.Memory({ initial: pages / 4, maximum: pages }));
  return (loaded ??= newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory })));
}

const tooGreedy = () =>
  new Failure(
    'too_large',
    `The script needed more than its ${formatBytes(limits.scriptBytes)} of memory. Nothing was changed.`,
    'Look for a loop that never ends, and build smaller lists.',
  );

interface Thrown {
  name?: string;
  message?: string;
  stack?: string;
  failure?: FailureData;
}

function hintFor(message: string): string {
  const unknown = /^'?([\w$]+)'? is not defined/.exec(message)?.[1];
  if (unknown !== undefined) return suggest(unknown, songEditNames, 'functions');
  if (/read-only|not extensible|no setter/.test(message))
    return 'song is for reading. Change it with the functions, such as set_tempo({bpm: 124}).';
  return 'Mend that line. A script has plain JavaScript, song and the edits: no imports, timers or files.';
}

/** What a script threw, as a failure that gives its line. */
function explain(thrown: unknown, code: string): Failure {
  const error: Thrown = typeof thrown === 'object' && thrown ? thrown : { message: String(thrown) };
  const { name = 'Error', message = JSON.stringify(thrown), stack = '', failure } = error;
  // With no memory left for an error, QuickJS throws null.
  if (thrown === null || /out of memory|string too long/.test(message)) return tooGreedy();
  const line = /script\.js:(\d+)/.exec(stack)?.[1];
  const place = line ? `Line ${Math.min(Number(line), code.split('\n').length)}` : 'The script';
  const said = (failure ? message : `${name}: ${message}`).slice(0, 500).replace(/\.?$/, '.');
  return new Failure(
    failure?.code === 'not_found' || failure?.code === 'too_large' ? failure.code : 'invalid_args',
    `${place}: ${said} Nothing was changed.`,
    failure?.hint ?? hintFor(message),
  );
}

/** Gives the sandbox its globals. The result follows what the script does. */
function prepare(vm: QuickJSContext, song: Song): ScriptResult {
  const result: ScriptResult = { song, log: [] };
  const random = seededRandom(1);
  const edit = (name: QuickJSHandle, json: QuickJSHandle) => {
    try {
      const args: unknown = JSON.parse(vm.getString(json));
      result.song = applySongEdit(result.song, vm.getString(name) as SongEditName, args);
      return vm.newString('null');
    } catch (thrown) {
      return vm.newString(JSON.stringify(Failure.from(thrown)));
    }
  };
  const write = (line: QuickJSHandle) => {
    const { log } = result;
    if (log.length < mostLogged.lines) log.push(vm.getString(line).slice(0, mostLogged.chars));
    else log[mostLogged.lines] = `The log ends after ${mostLogged.lines} lines.`;
  };
  const handles = [
    vm.newString(JSON.stringify(songEditNames)),
    vm.newFunction('edit', edit),
    vm.newFunction('read', () => vm.newString(JSON.stringify(result.song))),
    vm.newFunction('write', write),
    vm.newFunction('random', () => vm.newNumber(random())),
  ];
  const setUp = vm.unwrapResult(vm.evalCode(prelude, 'prelude.js'));
  vm.unwrapResult(vm.callFunction(setUp, vm.undefined, handles)).dispose();
  for (const handle of [setUp, ...handles]) handle.dispose();
  return result;
}

/** Runs the code as the body of an async function, and gives what it threw, if it did. */
function evaluate(vm: QuickJSContext, code: string): { thrown: unknown } | null {
  const logResult = '.then((value) => value === undefined || console.log(value))';
  const started = vm.evalCode(`(async () => {${code}\n})()${logResult}`, scriptName, {
    type: 'global',
    strict: true,
  });
  const dump = (handle: QuickJSHandle) => ({
    thrown: handle.consume((it): unknown => vm.dump(it)),
  });
  if (started.error) return dump(started.error);
  vm.runtime.executePendingJobs().dispose();
  const state = started.value.consume((promise) => vm.getPromiseState(promise));
  if (state.type === 'rejected') return dump(state.error);
  if (state.type === 'pending') return { thrown: 'it awaits something that never comes' };
  if (!state.notAPromise) state.value.dispose();
  return null;
}

/**
 * Runs a script on a song, which it leaves as it is. `Math.random` gives the same numbers each time.
 * A single step of QuickJS cannot be interrupted, so run this in a worker that has a deadline.
 */
export async function runScript(song: Song, code: string): Promise<ScriptResult> {
  const runtime = (await loadQuickJs()).newRuntime({ maxStackSizeBytes: stackBytes });
  const vm = runtime.newContext();
  const result = prepare(vm, song);
  const deadline = performance.now() + limits.scriptMs;
  const clock = { isOut: false };
  runtime.setInterruptHandler(() => (clock.isOut = performance.now() > deadline));

  let failure: Failure | null;
  try {
    const outcome = evaluate(vm, code);
    failure = outcome && explain(outcome.thrown, code);
    if (!clock.isOut && failure?.code !== 'too_large') {
      vm.dispose();
      runtime.dispose();
    } else loaded = undefined;
  } catch (thrown) {
    // QuickJS itself has failed, as when the host's stack ends in its parser, and is not used again.
    loaded = undefined;
    failure = thrown instanceof RangeError ? explain('it nests too deeply', code) : tooGreedy();
  }
  if (clock.isOut) throw tooSlow();
  if (failure) throw failure;
  return result;
}
