import { Show } from 'solid-js';
import type { FailureData } from '../../../shared/contract/errors';
import { forPerson } from './for-person';

/** A failure with its hint, in the dialog where it happened. */
export function Problem(props: { failure: FailureData | undefined }) {
  return (
    <Show when={props.failure}>
      {(failure) => (
        <p role="alert" class="problem">
          {forPerson(failure().message)} {forPerson(failure().hint)}
        </p>
      )}
    </Show>
  );
}
