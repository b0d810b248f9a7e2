import { ErrorBoundary, type ParentProps } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { Button } from '../kit/Button';

/** Keeps a part that fails, or cannot be loaded, from taking the studio with it. */
export function Guarded(props: ParentProps<{ name: string }>) {
  const fallback = (thrown: unknown) => {
    reportError(thrown);
    return (
      <div class="empty" role="alert">
        <p>
          {props.name} stopped working: {Failure.from(thrown).message}
        </p>
        <p>Your work is saved.</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </div>
    );
  };
  return <ErrorBoundary fallback={fallback}>{props.children}</ErrorBoundary>;
}
