import { slowSymbols } from '../../shared/engine/compiler/library/caveats';
import type { Outcome } from './hear';

/** Why an example may give no verdict. Each is told by its code and the words of its message. */
const causes: Record<string, (outcome: Outcome) => boolean> = {
  'calls a C function that WebAssembly lacks': ({ failure }) =>
    failure.code === 'compile_error' && failure.message.includes('is foreign C code'),
  "plays a sound file from Faust's own repository": ({ failure }) =>
    failure.code === 'not_found' && failure.message.includes('no sound "tests/assets/'),
  'takes Faust longer to compile than the limit allows': ({ symbol, failure }) =>
    slowSymbols.has(symbol) && failure.message.includes('the limit for a compile'),
};

/** The known cause of a failure, if it has one. */
export const causeOf = (outcome: Outcome): string | undefined =>
  Object.keys(causes).find((cause) => causes[cause](outcome));
