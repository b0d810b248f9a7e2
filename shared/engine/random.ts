/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** A seeded generator: a Weyl sequence through MurmurHash3's mixer. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** For a caller who gave none. A reply names it, so that the result can be had again. */
export const freshSeed = (): number => Math.floor(Math.random() * 2 ** 31);
