import { Cell, type Watched } from '../../shared/contract/cell';
import { notify } from '../ui/kit/toasts';

/** A new version waits until it is asked for, so that it never cuts off someone who is playing. */
function offerUpdate(worker: ServiceWorker | null): void {
  if (worker?.state !== 'installed' || !navigator.serviceWorker.controller) return;
  notify('There is a new version of this app.', {
    title: 'Reload',
    run() {
      navigator.serviceWorker.addEventListener('controllerchange', () => location.reload());
      worker.postMessage('take over');
    },
  });
}

/** Has the browser keep the app's files, and says when it has them all. */
export function keepOffline(): Watched<boolean> {
  const isKept = new Cell(false);
  const register = async () => {
    const registration = await navigator.serviceWorker.register('sw.js');
    const follow = (worker: ServiceWorker | null) =>
      worker?.addEventListener('statechange', () => {
        offerUpdate(worker);
        if (worker.state === 'activated') isKept.set(true);
      });
    registration.addEventListener('updatefound', () => follow(registration.installing));
    follow(registration.installing);
    offerUpdate(registration.waiting);
    if (registration.active) isKept.set(true);
  };
  // A browser that refuses, as in some private windows, still plays the patch online.
  register().catch(() => undefined);
  return isKept;
}
