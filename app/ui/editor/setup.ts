import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
} from '@codemirror/view';
import { faust } from './language';

/** The extensions for showing Faust or another language, also read-only. `name` is for screen readers. */
export const viewingExtensions = (name: string, language: Extension = faust): Extension => [
  language,
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars({ addSpecialChars: /[\u00a0\u202f]/g }),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  drawSelection(),
  bracketMatching(),
  search({ top: true }),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ 'aria-label': name, tabindex: '0' }),
  keymap.of([...searchKeymap, ...defaultKeymap]),
];

/** The extensions for editing. They go before `viewingExtensions`, whose keys they override. */
export const editingExtensions: Extension = [
  history(),
  closeBrackets(),
  indentOnInput(),
  indentUnit.of('    '),
  rectangularSelection(),
  EditorView.contentAttributes.of({ 'aria-description': 'Tab indents. Escape, then Tab leaves.' }),
  EditorState.allowMultipleSelections.of(true),
  // Ctrl/Cmd-click goes to a definition, so Alt-click adds a cursor.
  EditorView.clickAddsSelectionRange.of((event) => event.altKey),
  keymap.of([...closeBracketsKeymap, ...historyKeymap, indentWithTab]),
];
