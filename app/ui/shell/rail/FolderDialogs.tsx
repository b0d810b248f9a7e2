import { createSignal, For, Show, type ParentProps } from 'solid-js';
import { Failure } from '../../../../shared/contract/errors';
import { normalizeName } from '../../../../shared/contract/filenames';
import { Button } from '../../kit/Button';
import { Dialog } from '../../kit/Dialog';
import { Problem } from '../../kit/Problem';
import { useStudio } from '../../studio';
import { listFolders, parentOf } from './tree';

interface FormProps {
  title: string;
  verb: string;
  /** If it rejects, the dialog stays open and shows why. */
  submit: () => Promise<unknown>;
  onClose: () => void;
}

function FormDialog(props: ParentProps<FormProps>) {
  const [failure, setFailure] = createSignal<Failure>();
  const onSubmit = (event: Event) => {
    event.preventDefault();
    props.submit().then(props.onClose, (thrown: unknown) => setFailure(Failure.from(thrown)));
  };
  return (
    <Dialog title={props.title} class="folders" onClose={props.onClose}>
      <form onSubmit={onSubmit}>
        {props.children}
        <Problem failure={failure()} />
        <div class="dialog-buttons">
          <Button onClick={() => props.onClose()}>Cancel</Button>
          <Button primary type="submit">
            {props.verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** Asks which folder a file, a sound or a folder is to go into. */
export function MoveDialog(props: {
  path: string;
  move: (folder: string) => Promise<unknown>;
  onClose: () => void;
}) {
  const { store } = useStudio();
  let chosen!: HTMLSelectElement;
  let added!: HTMLInputElement;
  const folders = () => listFolders(store.workspace).filter((it) => !it.startsWith(props.path));
  const submit = () => {
    const parts = added.value.split(/[/\\]/).flatMap((part) => part.trim() || []);
    return props.move(normalizeName(chosen.value + parts.map((part) => `${part}/`).join('')));
  };
  return (
    <FormDialog title={`Move ${props.path}`} verb="Move" submit={submit} onClose={props.onClose}>
      <label>
        Into
        <select ref={chosen} autofocus>
          <For each={['', ...folders()]}>
            {(folder) => (
              <option value={folder} selected={folder === parentOf(props.path)}>
                {folder || 'The top of the workspace'}
              </option>
            )}
          </For>
        </select>
      </label>
      <label>
        A new folder there
        <input ref={added} placeholder="None" autocomplete="off" spellcheck={false} />
      </label>
      <p class="muted">Imports and soundfiles are rewritten, so every patch keeps its sound.</p>
    </FormDialog>
  );
}

/** Lets the person choose a project's include paths among its folders. */
export function IncludePaths(props: { folder: string; onClose: () => void }) {
  const { store, run } = useStudio();
  const stored = () => store.workspace.projects.get(props.folder)?.includePaths ?? [];
  const [chosen, setChosen] = createSignal(stored());
  const folders = () =>
    listFolders(store.workspace)
      .filter((path) => path.startsWith(`${props.folder}/`))
      .map((path) => path.slice(props.folder.length + 1, -1) || '.');
  const toggle = (path: string, isOn: boolean) =>
    setChosen((all) => (isOn ? [...all, path] : all.filter((other) => other !== path)));
  return (
    <FormDialog
      title={`Include paths of ${props.folder}`}
      verb="Save"
      submit={() => run('set_project', { folder: props.folder, includePaths: chosen() })}
      onClose={props.onClose}
    >
      <p class="muted">
        A file that is not beside its importer or the patch is looked for in these folders, in the
        order in which you tick them, as with <code>faust -I</code>.
      </p>
      <div class="include-paths">
        <For each={[...new Set([...folders(), ...stored()])]}>
          {(path, index) => (
            <label>
              <input
                type="checkbox"
                autofocus={index() === 0}
                checked={chosen().includes(path)}
                onChange={(event) => toggle(path, event.currentTarget.checked)}
              />
              <span class="clipped">{path === '.' ? "The project's own folder" : path}</span>
              <Show when={chosen().length > 1 && chosen().includes(path)}>
                <span class="rail-figure">{chosen().indexOf(path) + 1}</span>
              </Show>
            </label>
          )}
        </For>
      </div>
    </FormDialog>
  );
}
