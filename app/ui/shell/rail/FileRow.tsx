import Ellipsis from 'lucide-solid/icons/ellipsis';
import { Show } from 'solid-js';
import { versionsOf } from '../../../workspace/sessions';
import type { Version, Workspace } from '../../../workspace/state';
import { Menu } from '../../kit/Menu';
import { attempt } from '../../kit/toasts';
import { useStudio } from '../../studio';
import { fileActions, openFile } from '../file-actions';
import { Versions } from './Versions';

interface FileRowProps {
  filename: string;
  workspace: Workspace;
  /** During a search, the versions whose labels match. */
  found: readonly Version[] | undefined;
}

/** A file with its menu, and with its versions while it is selected. */
export function FileRow(props: FileRowProps) {
  const studio = useStudio();
  const isOpen = () => props.workspace.head.selected === props.filename;
  const versions = () => versionsOf(props.workspace, props.filename);
  const listed = () => props.found ?? (isOpen() ? versions() : []);
  return (
    <li>
      <div class="rail-row" classList={{ open: isOpen() }}>
        <button
          type="button"
          class="rail-item"
          aria-current={isOpen()}
          title={props.filename}
          onClick={() => void attempt(openFile(studio, props.filename))}
        >
          <span class="clipped">{props.filename}</span>
        </button>
        <span class="rail-figure">
          {versions().length}
          <span class="sr-only"> versions</span>
        </span>
        <Menu
          quiet
          icon={Ellipsis}
          label={`Actions for ${props.filename}`}
          items={fileActions(studio, props.filename)}
        />
      </div>
      <Show when={listed().length > 0}>
        <Versions listed={listed()} workspace={props.workspace} />
      </Show>
    </li>
  );
}
