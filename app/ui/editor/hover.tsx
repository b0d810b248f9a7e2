import type { Extension } from '@codemirror/state';
import { activateHover, EditorView, hoverTooltip, keymap, type Tooltip } from '@codemirror/view';
import type { FaustSymbol } from '../../../shared/engine/compiler/library/service';
import { attempt, notify } from '../kit/toasts';
import { asTooltip, PrimitiveDocs, SymbolDocs } from './Docs';
import { nameAt, type SymbolLookup } from './names';
import { keywords, primitives } from '../../../shared/engine/compiler/syntax/primitives';

/** Shows a definition, having come from an offset in the view. */
export type ShowDefinition = (symbol: FaustSymbol, from: number) => void;

/** Puts a probe on a definition. */
export type AddProbe = (symbol: FaustSymbol) => void;

const canProbe = ({ origin, kind }: FaustSymbol) =>
  origin !== 'standard' && (kind === 'value' || kind === 'function');

async function docsAt(
  lookup: SymbolLookup,
  visit: ShowDefinition,
  { state }: EditorView,
  offset: number,
  addProbe?: AddProbe,
) {
  const name = nameAt(state, offset);
  if (!name) return null;
  const primitive = keywords.get(name.text) ?? primitives.get(name.text);
  const symbol = primitive ? null : await lookup.resolve(state, offset, name.text);
  const probe = symbol && addProbe && canProbe(symbol) ? () => addProbe(symbol) : undefined;
  const docs = primitive
    ? () => <PrimitiveDocs primitive={primitive} />
    : symbol &&
      (() => <SymbolDocs symbol={symbol} open={() => visit(symbol, name.from)} probe={probe} />);
  return (
    docs && ({ pos: name.from, end: name.to, create: () => asTooltip(docs) } satisfies Tooltip)
  );
}

/** Shows where the name at an offset is defined, or says why it cannot. */
export async function goToDefinition(
  lookup: SymbolLookup,
  visit: ShowDefinition,
  { state }: EditorView,
  offset = state.selection.main.head,
): Promise<void> {
  const name = nameAt(state, offset);
  const symbol = name && (await lookup.resolve(state, offset, name.text));
  if (symbol) visit(symbol, offset);
  else if (!name) notify('Put the cursor on a name first.');
  else if (keywords.has(name.text) || primitives.has(name.text))
    notify(`${name.text} is part of the language, so no file defines it.`);
  else notify(`Nothing defines ${name.text}.`);
}

/** Probes the name at the cursor, or says why it cannot. */
export async function probeAtCursor(
  lookup: SymbolLookup,
  addProbe: AddProbe,
  { state }: EditorView,
): Promise<void> {
  const offset = state.selection.main.head;
  const name = nameAt(state, offset);
  const symbol = name && (await lookup.resolve(state, offset, name.text));
  if (symbol && canProbe(symbol)) addProbe(symbol);
  else notify('Put the cursor on a name that your own code defines.');
}

/** Shows what hovering would, for the keyboard and for fingers, until the cursor moves. */
export function showDocsAtCursor(view: EditorView): void {
  const offset = view.state.selection.main.head;
  view.focus();
  if (!nameAt(view.state, offset)) notify('Put the cursor on a name first.');
  else
    activateHover(view, offset, 1, { until: (change) => change.docChanged || !!change.selection });
}

/** Docs on hover, and F12 or Ctrl/Cmd-click to go to a definition. */
export const docsAndDefinitions = (
  lookup: SymbolLookup,
  visit: ShowDefinition,
  addProbe?: AddProbe,
): Extension => [
  hoverTooltip((view, offset) => docsAt(lookup, visit, view, offset, addProbe), {
    hideOnChange: true,
  }),
  keymap.of([
    {
      key: 'F12',
      run(view) {
        void attempt(goToDefinition(lookup, visit, view));
        return true;
      },
    },
  ]),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const asked = event.button === 0 && (event.ctrlKey || event.metaKey);
      const offset = asked ? view.posAtCoords(event) : null;
      if (offset === null || !nameAt(view.state, offset)) return false;
      void attempt(goToDefinition(lookup, visit, view, offset));
      return true;
    },
  }),
];
