import { onCleanup } from 'solid-js';
import '../kit/theme';
import { Dialogs } from '../kit/Dialog';
import { pressKeys } from '../kit/keys';
import { Toaster } from '../kit/Toaster';
import { Guarded } from './Guarded';
import { ViewPane } from './ViewPane';
import { Editor } from './views';
import './shell.css';

export function Shell() {
  addEventListener('keydown', pressKeys);
  onCleanup(() => removeEventListener('keydown', pressKeys));
  return (
    <div class="shell">
      <main class="panes">
        <section class="pane code-pane" aria-label="Code">
          <div class="pane-body">
            <Guarded name="The editor">
              <Editor />
            </Guarded>
          </div>
        </section>
        <section class="pane view-pane" aria-label="View">
          <ViewPane />
        </section>
      </main>
      <Dialogs />
      <Toaster />
    </div>
  );
}
