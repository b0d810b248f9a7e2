import { expose, transferHandlers, wrap, type Endpoint, type Remote } from 'comlink';
import { Failure, type FailureData } from '../../contract/errors';

/** Comlink keeps only an error's message; with this, whatever is thrown arrives as a `Failure`. */
function carryFailures(): void {
  const stock = transferHandlers.get('throw');
  if (!stock) return;
  transferHandlers.set('throw', {
    canHandle: (value): value is unknown => stock.canHandle(value),
    serialize: (thrown) => [Failure.from((thrown as { value: unknown }).value).toJSON(), []],
    deserialize(data) {
      throw Failure.fromData(data as FailureData);
    },
  });
}

carryFailures();

/** The worker's end: answers calls to the API's methods. */
export function serve(api: object, endpoint?: Endpoint): void {
  expose(api, endpoint);
}

/** The caller's end. */
export function connect<Api>(endpoint: Endpoint): Remote<Api> {
  return wrap<Api>(endpoint);
}
