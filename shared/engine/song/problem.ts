import type { ErrorCode } from '../../contract/errors';
import { nearestNames } from '../../contract/nearest';
import { sayList } from '../../contract/wording';

/** The keys and indexes that lead to a value in a song. */
export type Place = (string | number)[];

/** A mistake in a song. */
export interface Problem {
  place: Place;
  message: string;
  hint: string;
  /** What a command fails with. By default, `invalid_args`. */
  code?: ErrorCode;
}

/** `tracks.bass.notes[2]` */
const sayPlace = (place: Place): string =>
  place
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key.slice(0, 60)}`))
    .join('')
    .slice(1);

/** A problem's message, led by its place. */
export const sayProblem = ({ place, message }: Problem): string =>
  place.length > 0 ? `${sayPlace(place)}: ${message}` : message;

/** A user's text as a message quotes it. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

/** The hint for a name that is none of the choices: the nearest one, or else what there is. */
export function suggest(name: string, choices: readonly string[], plural: string): string {
  const [nearest] = nearestNames(name, choices);
  if (nearest !== undefined) return `Did you mean ${nearest}?`;
  return choices.length > 0
    ? `The ${plural} are ${sayList(choices, 16)}.`
    : `There are no ${plural} yet.`;
}
