/** Whether the DSP computes in 32 or 64 bits. Its output has 32 either way. */
export type Precision = 'single' | 'double';

/** Faust's metadata: each entry is one key with its value. */
export type Metadata = Record<string, string>[];

/** A group in the compiler's JSON. */
export interface UiGroup {
  type: 'hgroup' | 'vgroup' | 'tgroup';
  label: string;
  meta?: Metadata;
  items: UiItem[];
}

/** A control, a bargraph or a soundfile in the compiler's JSON. */
export interface UiWidget {
  type:
    | 'hslider'
    | 'vslider'
    | 'nentry'
    | 'button'
    | 'checkbox'
    | 'hbargraph'
    | 'vbargraph'
    | 'soundfile';
  label: string;
  address: string;
  /** The byte offset of its value in the DSP's state. */
  index: number;
  meta?: Metadata;
  init?: number;
  min?: number;
  max?: number;
  step?: number;
  /** A soundfile's list of names. */
  url?: string;
  /** The sounds that those names mean. */
  sounds?: string[];
}

/** A node of the compiler's tree of widgets. */
export type UiItem = UiGroup | UiWidget;

/** The part of the compiler's JSON that running a DSP needs. */
export interface DspDescription {
  name: string;
  /** The bytes of state that one instance needs. */
  size: number;
  inputs: number;
  outputs: number;
  meta: Metadata;
  ui: UiItem[];
}

/** One compiled signal processor. Its wasm imports its memory, so that voices can share one. */
export interface DspCode {
  /** As Faust wrote it. */
  wasm: Uint8Array<ArrayBuffer>;
  /** From `compileModule`. */
  module: WebAssembly.Module;
  description: DspDescription;
}

/** A compiled patch, for mono and poly alike. It can be posted to a worker or the worklet. */
export interface Program {
  /** Covers the source, the libraries that it uses, the flags and the compiler's version. */
  key: string;
  precision: Precision;
  process: DspCode;
  effect: DspCode | null;
  /** The workspace files that it imports, directly or not. */
  uses: string[];
  /** Warnings about files and sounds that were found only by a wider search than Faust's own. */
  notes?: string[];
  /** For each sound that was not found, by name: where it was looked for, and what to do. */
  missingSounds?: Map<string, { message: string; hint: string }>;
}
