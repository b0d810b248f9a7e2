import type { Metadata } from './program';

/** One choice of a menu or of radio buttons. */
export interface Option {
  label: string;
  value: number;
}

/** A widget's `[style:…]`. */
export type Style =
  | { type: 'default' | 'knob' | 'led' | 'numerical' }
  | { type: 'menu' | 'radio'; options: Option[] };

const numberedMessages = ['ctrl', 'key', 'keyon', 'keyoff', 'keypress'] as const;
const plainMessages = ['pgm', 'chanpress', 'pitchwheel', 'start', 'stop', 'clock'] as const;

/** The messages that a control can be bound to. */
export const midiMessages = [...numberedMessages, ...plainMessages] as const;

/** The number of the sustain pedal's controller. */
export const sustainPedal = 64;

/** A control's `[midi:…]`. */
export interface MidiBinding {
  type: (typeof midiMessages)[number];
  /** The controller or the key; null for messages that have neither. */
  number: number | null;
  /** From 1 to 16, or 0 for every channel. */
  channel: number;
}

/** Every value that a key has, in the order declared. */
export function metadataValues(meta: Metadata | undefined, key: string): string[] {
  return (meta ?? []).flatMap((entry) => entry[key]?.trim() ?? []);
}

/** The entries of a list such as `{'a':1;'b;c':2}`: each one's quoted text, and what follows it. */
function parseList(list: string): { text: string; rest: string }[] {
  return [...list.matchAll(/'([^']*)'([^';}]*)/g)].map(([, text = '', rest = '']) => ({
    text,
    rest: rest.trim(),
  }));
}

/** Reads `[style:…]`. What makes no sense is the default style, so that the control still works. */
export function parseStyle(text: string): Style {
  if (text === 'knob' || text === 'led' || text === 'numerical') return { type: text };
  const type = (['menu', 'radio'] as const).find((name) => text.startsWith(name));
  const options = parseList(text)
    .filter(({ rest }) => rest.startsWith(':'))
    .map(({ text: label, rest }) => ({ label, value: Number.parseFloat(rest.slice(1)) }))
    .filter(({ value }) => Number.isFinite(value));
  return type && options.length > 0 ? { type, options } : { type: 'default' };
}

/** Reads `[midi:…]`; null for what no MIDI message can match. */
export function parseMidi(text: string): MidiBinding | null {
  const [word, ...words] = text.trim().split(/\s+/);
  const name = word === 'pitchbend' ? 'pitchwheel' : word;
  if (!words.every((digits) => /^\d{1,3}$/.test(digits))) return null;
  const [first, second = 0] = words.map(Number);

  const numbered = numberedMessages.find((type) => type === name);
  if (numbered) {
    if (first === undefined || first > 127 || second > 16) return null;
    return { type: numbered, number: first, channel: second };
  }
  const plain = plainMessages.find((type) => type === name);
  const channel = first ?? 0;
  return plain && channel <= 16 ? { type: plain, number: null, channel } : null;
}

/** Reads a soundfile's `[url:…]`, which is one name or a list of quoted names. */
export function parseSoundNames(url: string): string[] {
  const text = url.trim();
  if (text.startsWith('{') || text.startsWith("'")) return parseList(text).map(({ text }) => text);
  return text ? [text] : [];
}
