import { For } from 'solid-js';
import { offerActions, perform } from '../kit/actions';
import { Button } from '../kit/Button';
import { preference } from '../kit/preference';
import { useStudio } from '../studio';

const amounts = [
  [0.25, '¼'],
  [0.5, '½'],
  [0.75, '¾'],
  [1, '1'],
] as const;

/** The Random button, with how far it moves the controls. */
export function Random() {
  const { run } = useStudio();
  const [amount, setAmount] = preference('random-amount', 0.25);
  const action = {
    title: 'Randomize the controls',
    run: () => run('randomize_params', { amount: amount() }),
  };
  offerActions(() => [action]);
  return (
    <span class="run-joined">
      <Button title="Blend toward random values" onClick={() => perform(action)}>
        Random
      </Button>
      <select
        aria-label="Random amount"
        title="How far Random goes"
        onChange={(event) => setAmount(Number(event.currentTarget.value))}
      >
        <For each={amounts}>
          {([share, sign]) => (
            <option value={share} selected={share === amount()}>
              {sign}
            </option>
          )}
        </For>
      </select>
    </span>
  );
}
