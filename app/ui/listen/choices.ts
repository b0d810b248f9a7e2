// What is chosen in the Listen view. It outlives the view and the page.
import type { Side } from '../../../shared/contract/tools/compare';
import { preference } from '../kit/preference';

/** The id of the panel that is shown. */
export const [chosenPanel, choosePanel] = preference('listen-panel', 'sound');

/** The two sides of the null test. One that is missing is the patch, or its last version. */
export const [chosenSides, chooseSides] = preference<{ a?: Side; b?: Side }>('listen-sides', {});

/** The name of the sound that Compare holds the patch against. */
export const [recording, setRecording] = preference('listen-recording', '');
