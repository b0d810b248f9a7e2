import { Index } from 'solid-js';
import { preference } from '../kit/preference';
import { Tabs } from '../kit/Tabs';

const entries = [
  { id: 'process', title: 'Voice' },
  { id: 'effect', title: 'Effect' },
] as const;

const [showsEffect, setShowsEffect] = preference('drawsEffect', false);

/** What all three drawings show of a patch that has an `effect`. */
export const chosenEntry = () => (showsEffect() ? 'effect' : 'process');

export function EntryTabs() {
  return (
    <Tabs
      label="Part of the patch"
      items={entries}
      value={chosenEntry()}
      onChange={(id) => setShowsEffect(id === 'effect')}
    />
  );
}

/** The way from the top of a drawing to the box that is open. */
export function Crumbs(props: { titles: string[]; onChoose: (depth: number) => void }) {
  return (
    <nav class="crumbs" aria-label="Breadcrumb">
      <Index each={props.titles}>
        {(title, depth) => (
          <button
            type="button"
            aria-current={depth === props.titles.length - 1 ? 'location' : undefined}
            onClick={() => props.onChoose(depth)}
          >
            {title()}
          </button>
        )}
      </Index>
    </nav>
  );
}
