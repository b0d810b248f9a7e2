// The inner loops of the analysis, on pairs of doubles. A pair is one complex number, or two samples.

@inline function swap(z: v128): v128 {
  return v128.shuffle<f64>(z, z, 1, 0);
}

@inline function conjugate(z: v128): v128 {
  return v128.xor(z, f64x2(0, -0.0));
}

@inline function timesI(z: v128): v128 {
  return v128.xor(swap(z), f64x2(-0.0, 0));
}

/** The product with the complex number at an address. */
@inline function times(z: v128, at: i32): v128 {
  return f64x2.add(
    f64x2.mul(z, v128.load64_splat(at)),
    f64x2.mul(timesI(z), v128.load64_splat(at, 8)),
  );
}

/** One pass of Stockham's radix-4 transform of `bytes` of numbers, in runs of `run` bytes. */
function passOfFour(x: i32, y: i32, bytes: i32, run: i32, roots: i32): void {
  const quarter = bytes >> 2;
  for (let start: i32 = 0; start < quarter; start += run) {
    const root = 2 * start;
    for (let from = x + start, to = y + 4 * start, end = from + run; from < end; from += 16, to += 16) {
      const a = v128.load(from);
      const b = v128.load(from + quarter);
      const c = v128.load(from + 2 * quarter);
      const d = v128.load(from + 3 * quarter);
      const evenSum = f64x2.add(a, c);
      const evenDifference = f64x2.sub(a, c);
      const oddSum = f64x2.add(b, d);
      const oddDifference = timesI(f64x2.sub(b, d));
      v128.store(to, f64x2.add(evenSum, oddSum));
      v128.store(to + run, times(f64x2.sub(evenDifference, oddDifference), roots + root));
      v128.store(to + 2 * run, times(f64x2.sub(evenSum, oddSum), roots + 2 * root));
      v128.store(to + 3 * run, times(f64x2.add(evenDifference, oddDifference), roots + 3 * root));
    }
  }
}

/** The last pass, where the length is an odd power of two. */
function passOfTwo(x: i32, half: i32): void {
  for (let at = x; at < x + half; at += 16) {
    const a = v128.load(at);
    const b = v128.load(at + half);
    v128.store(at, f64x2.add(a, b));
    v128.store(at + half, f64x2.sub(a, b));
  }
}

/**
 * Transforms the `size` real values at `x`, and gives the address of bins 0 to `size / 2`: `x` or
 * `y`, which each need room for those. `roots` holds exp(-2πik / size) for k under 3/4 of `size`.
 */
export function transform(size: i32, x: i32, y: i32, roots: i32): i32 {
  // The even and odd values are transformed together, as the two parts of complex numbers.
  const bytes = 8 * size;
  let run: i32 = 16;
  for (; 4 * run <= bytes; run *= 4) {
    passOfFour(x, y, bytes, run, roots);
    const written = y;
    y = x;
    x = written;
  }
  if (run < bytes) passOfTwo(x, run);

  v128.store(x + bytes, v128.load(x));
  const half = f64x2.splat(0.5);
  for (let at: i32 = 0; 2 * at <= bytes; at += 16) {
    const low = v128.load(x + at);
    const high = conjugate(v128.load(x + bytes - at));
    const even = f64x2.mul(f64x2.add(low, high), half);
    const odd = timesI(times(f64x2.mul(f64x2.sub(low, high), half), roots + at));
    v128.store(x + at, f64x2.sub(even, odd));
    v128.store(x + bytes - at, conjugate(f64x2.add(even, odd)));
  }
  return x;
}

/** The sum of the products of `count` values from two addresses. `count` is a multiple of 4. */
export function dot(a: i32, b: i32, count: i32): f64 {
  let first = f64x2.splat(0);
  let second = first;
  for (let at: i32 = 0; at < 8 * count; at += 32) {
    first = f64x2.add(first, f64x2.mul(v128.load(a + at), v128.load(b + at)));
    second = f64x2.add(second, f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  const sums = f64x2.add(first, second);
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** Adds `count` values, times `gain`, to those at `to`. `count` is even. */
export function addScaled(to: i32, from: i32, count: i32, gain: f64): void {
  const gains = f64x2.splat(gain);
  for (let at: i32 = 0; at < 8 * count; at += 16) {
    v128.store(to + at, f64x2.add(v128.load(to + at), f64x2.mul(v128.load(from + at), gains)));
  }
}

/** Writes `count` single-precision samples, each times its weight, as doubles. `count` is even. */
export function applyWindow(to: i32, samples: i32, weights: i32, count: i32): void {
  for (let at = 0; at < 8 * count; at += 16) {
    const pair = f64x2.promote_low_f32x4(v128.load64_zero(samples + (at >> 1)));
    v128.store(to + at, f64x2.mul(pair, v128.load(weights + at)));
  }
}

/** Replaces complex numbers by their squared magnitudes, which take half the room. */
export function squareMagnitudes(bins: i32, count: i32): void {
  for (let at = 0; at < 8 * count; at += 8) {
    const z = v128.load(bins + 2 * at);
    const squares = f64x2.mul(z, z);
    v128.store64_lane(bins + at, f64x2.add(squares, swap(squares)), 0);
  }
}
