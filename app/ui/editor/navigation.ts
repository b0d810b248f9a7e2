import { EditorState, type Text } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { createEffect, createMemo, createSignal, on, onCleanup } from 'solid-js';
import { until } from '../../../shared/contract/cell';
import { readSource } from '../../services/source';
import type { FaustSymbol } from '../../../shared/engine/compiler/library/service';
import { currentVersion } from '../../workspace/sessions';
import { attempt } from '../kit/toasts';
import { watch, type Studio } from '../studio';
import { docsAndDefinitions } from './hover';
import type { SymbolLookup } from './names';
import { viewingExtensions } from './setup';
import type { EditorDocument } from './document';

interface Place {
  filename: string;
  /** Whether the file is a standard library, and not the workspace's. */
  standard: boolean;
  offsetIn: (doc: Text) => number;
}

/** The start of a symbol's name in the line that defines it. */
function findDefinition(doc: Text, { name, source }: FaustSymbol): number {
  const line = doc.line(Math.max(1, Math.min(source.line, doc.lines)));
  const word = [...line.text.matchAll(/\w+/g)].find(([written]) => written === name);
  return line.from + (word?.index ?? 0);
}

function reveal(view: EditorView, { offsetIn }: Place): void {
  const anchor = Math.min(offsetIn(view.state.doc), view.state.doc.length);
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
  });
  view.focus();
}

/** Goes from a name to its definition and back, across the user's files and standard ones. */
export function createNavigation(studio: Studio, editorDocument: EditorDocument) {
  const shown = watch(editorDocument.client.shown);
  const filename = createMemo(() => shown().place?.filename ?? '');
  const [behind, setBehind] = createSignal<Place[]>([]);
  /** The standard library that `reader` shows in the editor's place. */
  const [standard, setStandard] = createSignal<string | null>(null);
  const reader = new EditorView();
  onCleanup(() => reader.destroy());
  let destination: string | null = null;

  const sourceIn = (state: EditorState) =>
    readSource(studio, standard() ?? (filename() || 'untitled.dsp'), state.doc.toString());
  const lookup: SymbolLookup = {
    complete: async (state, ...at) => studio.library.complete(await sourceIn(state), ...at),
    resolve: async (state, ...at) => studio.library.resolve(await sourceIn(state), ...at),
  };

  async function show(place: Place): Promise<void> {
    if (place.standard && place.filename !== standard()) {
      const doc = (await studio.library.text(place.filename)) ?? '';
      const extensions = [
        viewingExtensions(place.filename),
        docsAndDefinitions(lookup, visit),
        EditorState.readOnly.of(true),
        keymap.of([{ key: 'Escape', run: () => (void attempt(back()), true) }]),
      ];
      reader.setState(EditorState.create({ doc, extensions }));
    }
    if (!place.standard && place.filename !== filename()) {
      const version = currentVersion(studio.store.workspace, place.filename);
      if (!version) return;
      destination = place.filename;
      editorDocument.client.following.stopTyping();
      await studio.run('set_session', {
        filename: version.filename,
        sha1: version.sha1,
        number: version.number,
      });
      await until(editorDocument.client.shown, (now) => now.place?.filename === place.filename);
    }
    setStandard(place.standard ? place.filename : null);
    reveal(place.standard ? reader : editorDocument.view, place);
  }

  function visit(symbol: FaustSymbol, from: number): void {
    const here = { filename: standard() ?? filename(), standard: standard() !== null };
    const there = { filename: symbol.source.file, standard: symbol.origin === 'standard' };
    setBehind((places) => [...places, { ...here, offsetIn: () => from }]);
    const offsetIn = (doc: Text) => findDefinition(doc, symbol);
    void attempt(show({ ...(symbol.origin === 'local' ? here : there), offsetIn }));
  }

  async function back(): Promise<void> {
    const place = behind().at(-1);
    setBehind((places) => places.slice(0, -1));
    if (place) await show(place);
  }

  function end(): void {
    setBehind([]);
    setStandard(null);
  }

  // Choosing a file in any other way clears the way back.
  createEffect(
    on(filename, (now) => {
      if (now !== destination) end();
      destination = null;
    }),
  );

  const cameFrom = () => behind().at(-1)?.filename;
  return { cameFrom, standard, reader, lookup, visit, back, end };
}
