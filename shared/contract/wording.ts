/** The first `most` items, and one that counts the rest. */
const shortened = (items: readonly string[], most: number) =>
  items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;

/** `a`, `a and b`, `a, b and c`; past `most` items, `a, b and 3 more`. */
export function sayList(items: readonly string[], most = Infinity): string {
  const said = shortened(items, most);
  return said.length < 2
    ? said.join('')
    : `${said.slice(0, -1).join(', ')} and ${said.at(-1) ?? ''}`;
}

/** The same for items that may hold commas: `a; b; c`, or `a; b; and 3 more`. */
export function sayClauses(items: readonly string[], most: number): string {
  return shortened(items, most)
    .map((item, at) => (at === most ? `and ${item}` : item))
    .join('; ');
}

/** `1 input`, `2 inputs`. */
export const sayCount = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;
