// What is chosen in the Listen view. It outlives the view, so a look at Run and back loses nothing.
import { createSignal } from 'solid-js';
import type { Side } from '../../../shared/contract/tools/compare';

/** The id of the panel that is shown. */
export const [chosenPanel, choosePanel] = createSignal('sound');

/** The two sides of the null test. One that is missing is the patch, or its last version. */
export const [chosenSides, chooseSides] = createSignal<{ a?: Side; b?: Side }>({});
