import { z } from 'zod';
import { Failure } from '../../contract/errors';
import { badValue, describeInvalid, parseDuration } from '../../contract/invalid';
import { type Input, type Note, type Take, takeFields } from '../../contract/tools/take';
import { keyNamed } from '../analysis/notes';

/** A take in the command line's words: the values of `--duration`, `--rate` and so on. */
export interface TakeFlags {
  duration?: string;
  rate?: string;
  preset?: string;
  set?: string[];
  note?: string[];
  /** One for all inputs, or one for each. */
  input?: string | string[];
}

/** The take that the flags describe. A flag that cannot be read is a `UsageError`. */
export function parseTake({ duration, rate, preset, set, note, input = [] }: TakeFlags): Take {
  const inputs = [input].flat().map(parseInput);
  return {
    ...(duration !== undefined && { durationMs: parseDuration('duration', duration) }),
    ...(rate !== undefined && { sampleRate: parseRate(rate) }),
    ...(preset !== undefined && { preset }),
    ...(set && { paramSetup: Object.fromEntries(set.map(parseSetting)) }),
    ...(note && { notes: note.flatMap((chord) => chord.split(',')).map(parseNote) }),
    ...(inputs.length > 1 ? { inputs } : inputs[0] && { input: inputs[0] }),
  };
}

/** Holds a take to the ranges of the contract, as a tool's arguments are held. */
export function checkTake(take: Take): Take {
  const { error } = z.strictObject(takeFields).safeParse(take);
  if (error) throw new Failure('invalid_args', describeInvalid(error), 'See `famulus --help`.');
  return take;
}

const isNumber = (text: string) => text.trim() !== '' && Number.isFinite(Number(text));

function parseRate(given: string): number {
  if (!isNumber(given)) throw badValue('rate', given, 'a sample rate in Hz, such as 44100');
  return Number(given);
}

function parseSetting(given: string): [string, number] {
  const [, path, value = ''] = /^(.+)=(.*)$/.exec(given) ?? [];
  if (path === undefined || !isNumber(value)) throw badValue('set', given, 'PATH=NUMBER');
  return [path, Number(value)];
}

function parseNote(given: string): Note {
  const [, pitch = '', at, hold] = /^([^@+]+)(?:@([^+]+))?(?:\+(.+))?$/.exec(given) ?? [];
  const note = isNumber(pitch) ? Number(pitch) : keyNamed(pitch);
  if (note === null) throw badValue('note', given, 'a note such as 60, C4 or F#3@0.5+1');
  return {
    note,
    atMs: at === undefined || /^[0.]+m?s?$/.test(at) ? 0 : parseDuration('note', at),
    ...(hold !== undefined && { holdMs: parseDuration('note', hold) }),
  };
}

function parseInput(given: string): Input {
  const signal = (['silence', 'impulse', 'noise', 'sweep', 'phrase'] as const).find(
    (type) => type === given,
  );
  if (signal) return { type: signal };
  const [, value] = /^constant:(.*)$/.exec(given) ?? [];
  if (value !== undefined) {
    if (isNumber(value)) return { type: 'constant', value: Number(value) };
    throw badValue('input', given, 'constant:NUMBER, such as constant:0.5');
  }
  const sine = /^sine(?::(.*))?$/.exec(given);
  if (!sine) return { type: 'file', path: given };
  const [, hz = '440'] = sine;
  if (!isNumber(hz)) throw badValue('input', given, 'sine:HZ, such as sine:1000');
  return { type: 'sine', hz: Number(hz) };
}
