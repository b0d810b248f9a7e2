import type { Actor } from '../../shared/contract/tools/fields';
import type { Stamp } from '../workspace/state';
import type { Call } from './call';

/** The stamp of an edit that a call's author makes now. */
export const stampNow = ({ actor }: Pick<Call, 'actor'>): Stamp => ({ actor, at: Date.now() });

/** An author as a reply names them. The studio's "You" would read as the assistant itself. */
export const authorName = ({ kind, name }: Actor): string => (kind === 'person' ? 'person' : name);
