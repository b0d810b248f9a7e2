import type { Failure } from '../../../shared/errors';

/** Shown while another tab has the workspace. */
export function Elsewhere(props: { reclaim: () => void }) {
  return (
    <main class="interlude">
      <h1>Famulus is open in another tab</h1>
      <p>Your work is there, and comes back here when that tab closes.</p>
      <button onClick={() => props.reclaim()}>Use it here</button>
    </main>
  );
}

/** Shown when the workspace cannot be opened at all. */
export function CannotStart(props: { failure: Failure }) {
  return (
    <main class="interlude" role="alert">
      <h1>Famulus cannot start</h1>
      <p>{props.failure.message}</p>
      <p>{props.failure.hint}</p>
    </main>
  );
}
