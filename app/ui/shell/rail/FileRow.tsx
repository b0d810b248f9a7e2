import Ellipsis from 'lucide-solid/icons/ellipsis';
import { Show } from 'solid-js';
import { isMissingOnDisk, versionsOf } from '../../../workspace/sessions';
import type { Version, Workspace } from '../../../workspace/state';
import { Menu } from '../../kit/Menu';
import { attempt } from '../../kit/toasts';
import { useStudio } from '../../studio';
import { openFile } from '../file-actions';
import { Marks, type Marked } from './Marks';
import { fileActions } from './path-actions';
import { rowAttributes } from './rows';
import { rowName } from './tree';
import { Versions } from './Versions';

interface FileRowProps {
  filename: string;
  workspace: Workspace;
  marked: Marked;
  /** During a search, the versions whose labels match. */
  found: readonly Version[] | undefined;
}

/** A file with its menu, and with its versions while it is selected. */
export function FileRow(props: FileRowProps) {
  const studio = useStudio();
  const isOpen = () => props.workspace.head.selected === props.filename;
  const isMissing = () => isMissingOnDisk(props.workspace, props.filename);
  const versions = () => versionsOf(props.workspace, props.filename);
  const listed = () => props.found ?? (isOpen() ? versions() : []);
  return (
    <li>
      <div class="rail-row" classList={{ open: isOpen(), missing: isMissing() }}>
        <button
          {...rowAttributes(props.filename)}
          aria-current={isOpen()}
          title={isMissing() ? `${props.filename} is gone from the disk` : props.filename}
          onClick={() => void attempt(openFile(studio, props.filename))}
        >
          <span class="clipped">{rowName(props.filename)}</span>
        </button>
        <Marks path={props.filename} marked={props.marked} />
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
