import type { Settings } from '../../contract/manifest';
import { sayList } from '../../contract/wording';
import { declaredVoices, listControls, type Control, type DescribedProgram } from './controls';

const mostNamed = 6;

const name = ({ path }: Control) => path.slice(path.lastIndexOf('/') + 1);
const group = ({ path }: Control) => path.slice(0, path.lastIndexOf('/'));
const range = ({ init, min, max, unit }: Control) => [init, min, max, unit];
/** What tells the copies in a `par` apart. */
const numbers = ({ path }: Control) => path.match(/\d+/g);

/** What stays the same in each kind of rename, the surest first. */
const invariants: ((control: Control) => unknown)[] = [
  // `declare name`, or another top group.
  ({ path }) => path.replace(/^(\/effect)?\/[^/]*/, ''),
  // Another group.
  (control) => [name(control), numbers(control), range(control)],
  (control) => [name(control), range(control)],
  (control) => name(control),
  // Another label.
  (control) => [group(control), numbers(control), range(control)],
  (control) => [group(control), range(control)],
];

/** Pairs each control that is gone with the new one that it has become, where only one fits. */
function findRenames(gone: Control[], added: Control[]): Map<Control, Control> {
  const renames = new Map<Control, Control>();
  for (const invariant of invariants) {
    const taken = new Set([...renames].flat());
    const index = (controls: Control[]) => {
      const byKey = new Map<string, Control | null>();
      for (const control of controls.filter((one) => !taken.has(one))) {
        const key = JSON.stringify([control.kind === 'checkbox', invariant(control)]);
        byKey.set(key, byKey.has(key) ? null : control);
      }
      return byKey;
    };
    const candidates = index(added);
    for (const [key, old] of index(gone)) {
      const fresh = candidates.get(key);
      if (old && fresh) renames.set(old, fresh);
    }
  }
  return renames;
}

/** The entries under their new paths too. The old paths stay, for the versions that have them. */
function withRenames<T>(byPath: Record<string, T>, renames: Map<Control, Control>) {
  const entries = new Map(Object.entries(byPath));
  for (const [old, fresh] of renames) {
    const entry = entries.get(old.path);
    if (entry === undefined) entries.delete(fresh.path);
    else entries.set(fresh.path, entry);
  }
  return Object.fromEntries(entries);
}

function missingFrom(others: Control[], controls: Control[]): Control[] {
  const paths = new Set(others.map(({ path }) => path));
  return controls.filter(({ path, kind }) => kind !== 'button' && !paths.has(path));
}

/**
 * A patch's settings after an edit of its code, with sentences on what became of them. Values and
 * presets follow a control that was renamed, and a new `[nvoices]` replaces a count that was chosen.
 */
export function carrySettings(
  settings: Settings,
  before: DescribedProgram,
  after: DescribedProgram,
): { settings: Settings; notes: string[] } {
  const [old, fresh] = [listControls(before), listControls(after)];
  const gone = missingFrom(fresh, old);
  const renames = findRenames(gone, missingFrom(old, fresh));
  const isSet = ({ path, init }: Control) => {
    const stored = settings.values[path];
    const values = settings.presets.map(({ params }) => params[path]);
    if (stored?.init === init) values.push(stored.value);
    return values.some((value) => value !== undefined && value !== init);
  };
  const moves = [...renames].filter(([from]) => isSet(from));
  const lost = gone.filter((control) => isSet(control) && !renames.has(control));
  const declared = declaredVoices(after);
  const voices = declared === declaredVoices(before) ? settings.voices : null;
  const notes = [
    moves.length > 0 &&
      `Values and presets follow ${sayList(
        moves.map(([from, to]) => `${from.path} to ${to.path}`),
        mostNamed,
      )}.`,
    lost.length > 0 &&
      `The patch no longer has ${sayList(
        lost.map(({ path }) => path),
        mostNamed,
      )}. What was set there, also in presets, does not apply now, and is kept.`,
    voices !== settings.voices &&
      settings.voices !== declared &&
      `The code now decides the voices: ${declared || 'mono'}, where ${settings.voices || 'mono'} had been chosen.`,
  ];
  return {
    settings: {
      ...settings,
      values: withRenames(settings.values, renames),
      voices,
      presets: settings.presets.map((preset) => ({
        ...preset,
        params: withRenames(preset.params, renames),
      })),
    },
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
