import '../ui/kit/theme';
import { render } from 'solid-js/web';
import { Failure } from '../../shared/contract/errors';
import { App } from './App';
import { keepOffline } from './offline';
import { openPatch } from './open';

const isKept = keepOffline();
const opened = await openPatch().catch((thrown: unknown) => Failure.from(thrown));

document.body.replaceChildren();
render(
  () =>
    opened instanceof Failure ? (
      <p class="empty" role="alert">
        {opened.message} {opened.hint}
      </p>
    ) : (
      <App opened={opened} isKept={isKept} />
    ),
  document.body,
);
