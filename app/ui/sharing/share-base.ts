import { preference } from '../kit/preference';

/** The address of a hosted copy, with which share links start. Empty for this app's own. */
export const [shareBase, setShareBase] = preference('shareBase', '');
