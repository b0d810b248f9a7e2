/** The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other. */
export function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const cell = (i: number, j: number) => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const changed = cell(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      const swapped =
        a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cell(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(cell(i, j - 1) + 1, cell(i - 1, j) + 1, changed, swapped));
    }
  }
  return cell(a.length, b.length);
}

/** Up to three names that this one may be a slip for, the likeliest first. */
export function nearestNames(name: string, names: Iterable<string>): string[] {
  const plain = (text: string) => text.slice(0, 80).toLowerCase().replaceAll('_', '');
  const wanted = plain(name);
  const allowed = Math.min(3, Math.floor(wanted.length / 3));
  const cost = (other: string) => {
    const distance = editDistance(wanted, other);
    if (distance <= allowed) return distance;
    // A part of a longer name is a poorer match than any slip.
    return wanted.length > 2 && other.includes(wanted) ? allowed + distance : Infinity;
  };
  return [...new Set(names)]
    .map((other) => ({ other, cost: cost(plain(other)) }))
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost || a.other.length - b.other.length)
    .slice(0, 3)
    .map(({ other }) => other);
}
