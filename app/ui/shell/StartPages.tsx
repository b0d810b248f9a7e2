import type { Failure } from '../../../shared/contract/errors';
import { Button } from '../kit/Button';
import { forPerson } from '../kit/for-person';

/** Shown while the workspace is held by a tab that this one cannot follow. */
export function Elsewhere(props: { reclaim: () => void }) {
  return (
    <main class="interlude">
      <h1>Famulus is open in another tab</h1>
      <p class="muted">
        That tab runs another version, or does not answer. Your work is there, and comes back here
        when it closes.
      </p>
      <Button primary onClick={() => props.reclaim()}>
        Use it here
      </Button>
    </main>
  );
}

/** Shown when the workspace cannot be opened at all. */
export function CannotStart(props: { failure: Failure }) {
  return (
    <main class="interlude">
      <h1>Famulus cannot start</h1>
      <div role="alert">
        <p>{props.failure.message}</p>
        <p class="muted">{forPerson(props.failure.hint)}</p>
      </div>
      <Button primary onClick={() => location.reload()}>
        Try again
      </Button>
    </main>
  );
}
