import { Show } from 'solid-js';
import { Button } from '../kit/Button';
import { useStudio, watch } from '../studio';
import './sharing.css';

/** For a hosted copy: connects it to the bridge on this computer, now and at later visits. */
export function LocalBridge() {
  const { bridge: link } = useStudio();
  const state = watch(link);
  let port!: HTMLInputElement;
  let token!: HTMLInputElement;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        link.choose({ port: port.valueAsNumber, token: token.value.trim() });
      }}
    >
      <div class="recipe">
        <h3 class="heading">The bridge on this computer</h3>
        <p class="muted">Start it so that it accepts this site, then connect.</p>
        <pre>famulus serve --allow-origin {location.origin}</pre>
      </div>
      <div class="field-row">
        <label>
          Port
          <input
            ref={port}
            type="number"
            min="1"
            max="65535"
            required
            value={state().named?.port || 7777}
          />
        </label>
        <label>
          Token
          <input ref={token} type="password" placeholder="If it has one" autocomplete="off" />
        </label>
      </div>
      <div class="dialog-buttons">
        <Show when={state().named}>
          <Button onClick={() => link.choose(null)}>Disconnect</Button>
        </Show>
        <Button primary type="submit">
          Connect
        </Button>
      </div>
    </form>
  );
}
