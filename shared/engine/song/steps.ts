// Step patterns: one character for each sixteenth.

export const stepsPerBeat = 4;

const velocities = new Map([
  ['X', 1],
  ['x', 0.8],
  ['o', 0.4],
]);

/** A struck step, and the steps for which it is held. */
export interface Hit {
  step: number;
  steps: number;
  velocity: number;
}

const isForTheEye = (char: string) => /[\s|]/.test(char);

/** A pattern's steps, without the spaces and bar lines that are for the eye. */
export const stepsOf = (pattern: string): string => pattern.replace(/[\s|]/g, '');

/** The first character that is not a step, with its place from 0. */
export function findBadStep(pattern: string): { step: number; char: string } | null {
  const found = /[^Xxo.-]/u.exec(stepsOf(pattern));
  return found && { step: found.index, char: found[0] };
}

/** The hits of a pattern that repeats for this many steps. A hold may pass into the next repeat. */
export function listHits(pattern: string, count = stepsOf(pattern).length): Hit[] {
  const steps = stepsOf(pattern);
  const hits: Hit[] = [];
  for (let step = 0; step < count && steps; step++) {
    const char = steps[step % steps.length]!;
    const [velocity, last] = [velocities.get(char), hits.at(-1)];
    if (velocity) hits.push({ step, steps: 1, velocity });
    else if (char === '-' && last && last.step + last.steps === step) last.steps++;
  }
  return hits;
}

/** The character whose velocity is nearest; a rest for 0. */
export function stepChar(velocity: number): string {
  if (velocity === 0) return '.';
  if (velocity < 0.6) return 'o';
  return velocity < 0.9 ? 'x' : 'X';
}

/**
 * A pattern with one step changed, and its spaces and bar lines kept. One that is too short is
 * first repeated to the end of that step's bar, so that its other steps sound as before.
 */
export function withStep(pattern: string, step: number, char: string, stepsPerBar: number): string {
  const steps = stepsOf(pattern) || '.';
  const written = stepsOf(pattern).length;
  const length = step < written ? written : Math.ceil((step + 1) / stepsPerBar) * stepsPerBar;
  const added = Array.from({ length: length - written }, (_, i) => steps[i % steps.length]);
  let at = -1;
  return Array.from(pattern + added.join(''), (old) =>
    !isForTheEye(old) && ++at === step ? char : old,
  ).join('');
}
