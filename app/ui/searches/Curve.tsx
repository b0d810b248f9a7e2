import type { GenerationBest } from '../../services/evolve';

/** Until then the line grows to the right; after it, it is drawn ever closer. */
const leastSpan = 500;

/** The distance as it falls, from where it began down to 0, against the evaluations. */
export function Curve(props: { samples: GenerationBest[]; total: number }) {
  const points = () => {
    const top = props.samples[0]?.distance || 1;
    const last = props.samples.at(-1)?.evaluations ?? 1;
    const span = Math.max(2, last, Math.min(props.total, leastSpan)) - 1;
    return props.samples.map(({ evaluations, distance }) => [
      (100 * (evaluations - 1)) / span,
      100 * (1 - distance / top),
    ]);
  };
  const area = () => [[0, 100], ...points(), [points().at(-1)?.[0] ?? 0, 100]];
  return (
    <svg
      class="curve"
      role="img"
      aria-label="The distance as it falls"
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
    >
      <polygon points={area().join(' ')} />
      <polyline points={points().join(' ')} />
    </svg>
  );
}
