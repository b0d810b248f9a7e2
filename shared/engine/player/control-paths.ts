import { Failure } from '../../contract/errors';
import { editDistance } from '../../contract/nearest';
import type { Control } from './controls';

/** Enough for any real path, and it bounds the cost of comparing a hostile one. */
const comparedChars = 120;
const suggestions = 3;

const lastPart = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** The paths most like the one asked for. A control's own name counts for more than its groups. */
function nearest(controls: Control[], asked: string): string[] {
  const plain = (path: string) => path.slice(-comparedChars).toLowerCase();
  const wanted = plain(asked);
  return controls
    .map(({ path }) => ({
      path,
      distance:
        comparedChars * editDistance(lastPart(wanted), lastPart(plain(path))) +
        editDistance(wanted, plain(path)),
    }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, suggestions)
    .map(({ path }) => path);
}

/** The control with this path, or the only one whose path ends in it (`freq`, `/filter/q`). */
export function resolveControl(controls: Control[], path: string): Control {
  const exact = controls.find((control) => control.path === path);
  if (exact) return exact;

  const ending = path.startsWith('/') ? path : `/${path}`;
  const matches = controls.filter((control) => control.path.endsWith(ending));
  const match = matches.length === 1 ? matches[0] : matches.find((one) => one.path === ending);
  if (match) return match;

  const asked = JSON.stringify(path.slice(0, comparedChars));
  if (matches.length > 1) {
    const some = matches.slice(0, 8).map((control) => control.path);
    throw new Failure(
      'not_found',
      `${asked} is the end of ${matches.length} paths: ${some.join(', ')}.`,
      'Give the whole path of the one that you mean.',
    );
  }
  if (controls.length === 0) {
    throw new Failure(
      'not_found',
      `There is no control ${asked}: this patch has no controls.`,
      'Add one, such as hslider("freq", 440, 20, 2000, 1), and use it in process.',
    );
  }
  throw new Failure(
    'not_found',
    `There is no control ${asked}. Nearest: ${nearest(controls, path).join(', ')}.`,
    'Use one of those, or see get_run_params for every path.',
  );
}
