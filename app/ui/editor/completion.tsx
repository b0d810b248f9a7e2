import {
  acceptCompletion,
  autocompletion,
  snippet,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { Prec, type Extension } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import type { FaustSymbol } from '../../../shared/engine/compiler/library/service';
import { asTooltip, PrimitiveDocs, SymbolDocs } from './Docs';
import { isCommentOrString, type SymbolLookup } from './names';
import {
  keywords,
  primitives,
  type Primitive,
} from '../../../shared/engine/compiler/syntax/primitives';

const boostByOrigin = { local: 3, user: 2, standard: 0 };

const completePrimitive =
  (type: string) =>
  ([label, primitive]: [string, Primitive]): Completion => ({
    label,
    type,
    boost: 1 - label.length / 100,
    info: () => asTooltip(() => <PrimitiveDocs primitive={primitive} />),
    ...(primitive.snippet && { apply: snippet(primitive.snippet) }),
  });

const builtIn = [
  ...[...keywords].map(completePrimitive('keyword')),
  ...[...primitives].map(completePrimitive('function')),
];

/** Only the name is written, since a Faust function takes its arguments in part or by wires. */
function completeSymbol(symbol: FaustSymbol): Completion {
  const { name, kind, origin, documented, signature } = symbol;
  const isInternal = origin === 'standard' && !documented && kind !== 'library';
  return {
    label: name,
    type: { function: 'function', library: 'namespace', value: 'constant', parameter: 'variable' }[
      kind
    ],
    detail: signature.length > 0 ? `(${signature.join(', ')})` : '',
    // Of two names that match alike, the shorter is the more basic: lowpass before lowpass3e.
    boost: (isInternal ? -20 : boostByOrigin[origin]) - name.length / 100,
    info: () => asTooltip(() => <SymbolDocs symbol={symbol} />),
  };
}

async function complete(
  lookup: SymbolLookup,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const typed = context.matchBefore(/[\w.]*/)?.text ?? '';
  const isName = /^_*[A-Za-z]/.test(typed) || (explicit && typed === '');
  if (!isName || isCommentOrString(state, pos, -1)) return null;
  const dot = typed.lastIndexOf('.');
  const symbols = await lookup.complete(state, pos, typed.slice(0, Math.max(0, dot)));
  return {
    from: pos - typed.length + dot + 1,
    options: [...symbols.map(completeSymbol), ...(dot < 0 ? builtIn : [])],
    validFor: /^\w*$/,
  };
}

/** Completes local, library and built-in names. Tab accepts one. */
export const completion = (lookup: SymbolLookup): Extension => [
  autocompletion({ override: [(context) => complete(lookup, context)], icons: true }),
  Prec.high(keymap.of([{ key: 'Tab', run: acceptCompletion }])),
];
