import { useInstrument } from './bindings';
import { playComputerKeys } from './keys/computer-keys';

/** Mounted once, above the views, so that the keys play in all of them. */
export function ComputerKeys() {
  playComputerKeys(useInstrument());
  return null;
}
