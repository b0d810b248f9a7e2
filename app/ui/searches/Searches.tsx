import { createSignal, For, lazy, Show, type JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { LivePatch } from '../../live/live';
import { offerActions } from '../kit/actions';
import { Button } from '../kit/Button';

const searches = [
  {
    name: 'Mutate',
    about: 'Mutate: hear variations of this sound',
    panel: lazy(async () => ({ default: (await import('./MutatePanel')).MutatePanel })),
  },
  {
    name: 'Evolve…',
    about: 'Evolve: tune the patch to a recording or to goals',
    panel: lazy(async () => ({ default: (await import('./EvolvePanel')).EvolvePanel })),
  },
];

type Search = (typeof searches)[number];

/** It outlasts the Run view, so that a look at another view closes nothing. */
const [opened, setOpened] = createSignal<{ search: Search; filename: string }>();

const openOn = ({ filename }: LivePatch) =>
  opened()?.filename === filename ? opened()?.search : undefined;

/** The buttons that open and close Mutate and Evolve. */
export function SearchButtons(props: { patch: LivePatch }): JSX.Element {
  const open = (search: Search) => setOpened({ search, filename: props.patch.filename });
  offerActions(() => searches.map((search) => ({ title: search.about, run: () => open(search) })));
  return (
    <For each={searches}>
      {(search) => (
        <Button
          title={search.about}
          aria-pressed={openOn(props.patch) === search}
          onClick={() => (openOn(props.patch) === search ? setOpened() : open(search))}
        >
          {search.name}
        </Button>
      )}
    </For>
  );
}

/** The panel that `SearchButtons` has opened on this patch, if any. */
export function SearchPanel(props: { patch: LivePatch }): JSX.Element {
  return (
    <Show when={openOn(props.patch)}>
      {(search) => (
        <Dynamic component={search().panel} patch={props.patch} onClose={() => setOpened()} />
      )}
    </Show>
  );
}
