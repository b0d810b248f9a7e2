import { nextDiagnostic, setDiagnostics } from '@codemirror/lint';
import { openSearchPanel } from '@codemirror/search';
import { Compartment, Prec } from '@codemirror/state';
import { keymap, placeholder } from '@codemirror/view';
import ArrowLeft from 'lucide-solid/icons/arrow-left';
import {
  createEffect,
  createMemo,
  createSignal,
  lazy,
  on,
  onCleanup,
  Show,
  type JSX,
} from 'solid-js';
import { isSongName } from '../../../shared/contract/project-files';
import { currentVersion, findVersion } from '../../workspace/sessions';
import { offerActions, perform } from '../kit/actions';
import { Button } from '../kit/Button';
import { preference } from '../kit/preference';
import { useWorkspace } from '../shell/workspace';
import { useStudio, watch } from '../studio';
import { createCheck } from './check';
import { completion } from './completion';
import {
  docsAndDefinitions,
  goToDefinition,
  probeAtCursor,
  showDocsAtCursor,
  type AddProbe,
} from './hover';
import { assistantMarks, findAssistantLines, markLines } from './assistant-marks';
import { underlineDiagnostic } from './problems';
import { viewingExtensions, editingExtensions } from './setup';
import { songLanguage } from './song-language';
import { EditorDocument } from './document';
import { EditorNotices } from './EditorNotices';
import { StatusLine } from './StatusLine';
import { createNavigation } from './navigation';
import { followVim, vimCompartment } from './vim';
import './editor.css';

const ProbeStrip = lazy(async () => ({
  default: (await import('../probes/ProbeStrip')).ProbeStrip,
}));

/** For this long after Escape, Tab moves the focus and does not indent. */
const wayOutMs = 2000;

/** The text that the person works in, over its status line. Children go at that line's end. */
export function Editor(props: { children?: JSX.Element }) {
  const studio = useStudio();
  const [vim, setVim] = preference('vim', false);

  const commit = () => perform({ run: () => editorDocument.client.commit() });
  const addProbe: AddProbe = ({ name, source }) =>
    perform({ run: () => studio.run('add_probe', { name, source }) });
  const editorDocument: EditorDocument = new EditorDocument(studio, () => [
    vimCompartment(),
    Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => (commit(), true) }])),
    editingExtensions,
    languageSlot.of(languageOf(filename())),
    assistantMarks,
    placeholder('Type or paste Faust here to start a new patch.'),
  ]);
  const { view } = editorDocument;
  const shown = watch(editorDocument.client.shown);
  const failure = watch(editorDocument.client.failure);
  const { following } = editorDocument.client;
  const elsewhere = watch(following.elsewhere);
  const probes = watch(studio.live.probeState);
  const workspace = useWorkspace();
  const version = createMemo(() => {
    const { place } = shown();
    if (!place) return undefined;
    const current = currentVersion(workspace(), place.filename);
    return current?.sha1 === place.sha1 ? current : findVersion(workspace(), place);
  });
  const filename = createMemo(() => shown().place?.filename ?? '');
  const navigation = createNavigation(studio, editorDocument);
  const languageSlot = new Compartment();
  const [forSongs, forFaust] = [
    viewingExtensions('Song text', songLanguage),
    [
      viewingExtensions('Faust code'),
      completion(navigation.lookup),
      docsAndDefinitions(navigation.lookup, navigation.visit, addProbe),
    ],
  ];
  const languageOf = (name: string) => (isSongName(name) ? forSongs : forFaust);
  onCleanup(editorDocument.start());
  createEffect(() => {
    const language = languageOf(shown().place?.filename ?? '');
    if (languageSlot.get(view.state) !== language)
      view.dispatch({ effects: languageSlot.reconfigure(language) });
  });
  followVim(view, vim, commit);
  const check = createCheck(studio, shown);

  createEffect(
    on(check, (now) => {
      // The last error stays in its place until the next result, so that it does not flicker.
      if (now.status === 'checking') return;
      const errors = now.status === 'wrong' ? now.diagnostics : [];
      const marks = errors.map((error) => underlineDiagnostic(view.state.doc, filename(), error));
      view.dispatch(setDiagnostics(view.state, marks));
    }),
  );

  createEffect(() => {
    let current = true;
    onCleanup(() => (current = false));
    void findAssistantLines(studio, version())
      .catch(() => null)
      .then((lines) => {
        if (current) markLines(view, lines);
      });
  });

  const showError = () => {
    navigation.end();
    view.focus();
    nextDiagnostic(view);
  };
  const inFront = () => (navigation.standard() ? navigation.reader : view);
  const isDraft = createMemo(() => shown().text !== shown().stored);
  const isWrong = createMemo(() => check().status === 'wrong');
  offerActions(() => [
    { title: 'Commit the code', keys: 'Mod+S', run: commit },
    { title: 'Discard the draft', disabled: !isDraft(), run: () => editorDocument.discard() },
    { title: 'Follow to the selected file', disabled: !elsewhere(), run: () => following.follow() },
    { title: 'Go to the error', keys: 'F8', disabled: !isWrong(), run: showError },
    { title: 'Explain the name at the cursor', keys: 'F1', run: () => showDocsAtCursor(inFront()) },
    {
      title: 'Go to definition',
      run: () => goToDefinition(navigation.lookup, navigation.visit, inFront()),
    },
    {
      title: 'Go back from a definition',
      keys: 'Shift+F12',
      disabled: !navigation.cameFrom(),
      run: navigation.back,
    },
    {
      title: 'Probe the name at the cursor',
      keys: 'F9',
      run: () => probeAtCursor(navigation.lookup, addProbe, view),
    },
    { title: 'Find and replace in the code', run: () => openSearchPanel(inFront()) },
    { title: 'Vim keys', checked: vim(), run: () => setVim(!vim()) },
  ]);

  const [hasTabbed, setHasTabbed] = createSignal(false);

  return (
    <div class="editor">
      <Show when={navigation.standard() ?? (navigation.cameFrom() ?? filename()) !== filename()}>
        <div class="editor-navigation">
          <Button quiet onClick={() => perform({ run: navigation.back })}>
            <ArrowLeft /> Back
          </Button>
          <span class="clipped">
            {navigation.standard() ?? filename()}{' '}
            <Show when={navigation.standard()}>
              <span class="muted">standard library, read-only</span>
            </Show>
          </span>
        </div>
      </Show>
      <div
        class="editor-text"
        hidden={navigation.standard() !== null}
        onKeyUp={({ key }) => {
          if (key === 'Tab') setHasTabbed(true);
          // CodeMirror does this itself only if nothing else, such as Vim, has a use for Escape.
          if (key === 'Escape') view.setTabFocusMode(wayOutMs);
        }}
        onFocusOut={() => setHasTabbed(false)}
      >
        {view.dom}
      </div>
      <div class="editor-text" hidden={navigation.standard() === null}>
        {navigation.reader.dom}
      </div>
      <Show when={probes().names.length > 0 && !isSongName(filename())}>
        <ProbeStrip />
      </Show>
      <EditorNotices document={editorDocument} version={version()} />
      <StatusLine
        shown={shown()}
        check={check()}
        failure={failure()}
        commit={commit}
        discard={() => editorDocument.discard()}
        showError={showError}
        focusCode={() => view.focus()}
        saysWayOut={hasTabbed()}
      >
        {props.children}
      </StatusLine>
    </div>
  );
}
