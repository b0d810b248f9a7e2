import { createSignal, onCleanup, Show } from 'solid-js';
import { useStudio } from '../studio';
import { takeFiles } from './file-actions';

/** Takes files dropped anywhere in the page, but on an element marked `data-takes-drops`. */
export function DropZone() {
  const studio = useStudio();
  const [over, setOver] = createSignal(false);
  const isOurs = ({ dataTransfer, target }: DragEvent) =>
    Boolean(dataTransfer?.types.includes('Files')) &&
    !(target instanceof Element && target.closest('[data-takes-drops]'));

  const listening = new AbortController();
  onCleanup(() => listening.abort());
  // Capturing keeps the editor from pasting a file's bytes into the code.
  const options = { capture: true, signal: listening.signal };
  const onOver = (event: DragEvent) => {
    if (setOver(isOurs(event))) event.preventDefault();
  };
  const onDrop = (event: DragEvent) => {
    setOver(false);
    if (!isOurs(event)) return;
    event.preventDefault();
    event.stopPropagation();
    // A drop can be read only while its event lasts.
    const given = Array.from(event.dataTransfer?.items ?? []).flatMap((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? (entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
    });
    void takeFiles(studio, given);
  };
  addEventListener('dragover', onOver, options);
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? setOver(false), options);
  addEventListener('drop', onDrop, options);

  return (
    <Show when={over()}>
      <div class="drop-zone">
        <p>Drop to add to the workspace</p>
      </div>
    </Show>
  );
}
