// AssemblyScript. The single-precision functions that patches call for every sample. They are worked
// out in double precision, to about 1e-9, with terms paired so that few operations wait for others.
//
// inline.ts copies their bodies into a DSP's loop. So each is @inline throughout, uses no memory,
// and calls nothing but its namesake in math.as, to which it leaves the rare arguments.

@external("env", "_sinf") declare function anySin(x: f32): f32;
@external("env", "_cosf") declare function anyCos(x: f32): f32;
@external("env", "_tanf") declare function anyTan(x: f32): f32;
@external("env", "_expf") declare function anyExp(x: f32): f32;
@external("env", "_powf") declare function anyPow(x: f32, y: f32): f32;
@external("env", "_fmodf") declare function anyMod(x: f32, y: f32): f32;

/** Past this, taking whole turns off an angle would lose digits. */
const farAngle: f32 = 1e6;

/** Added to a number under 2^51, it rounds that to a whole one and leaves it in the lowest bits. */
const shifter: f64 = 6755399441055744;

/** e^r - 1 by its series, for |r| up to half of ln 2. */
@inline function growth(r: f64): f64 {
  const r2 = r * r;
  const high = 1.0 / 24 + r * (1.0 / 120) + r2 * (1.0 / 720 + r * (1.0 / 5040) + r2 * (1.0 / 40320));
  return r + r2 * (0.5 + r * (1.0 / 6)) + r2 * r2 * high;
}

/** 2^t + offset, for |t| up to 1,000. An offset of -1 cancels nothing when t is small. */
@inline function twoToThe(t: f64, offset: f64): f64 {
  const shifted = t + shifter;
  const scale = reinterpret<f64>((reinterpret<i64>(shifted) + 1023) << 52);
  return scale * growth((t - (shifted - shifter)) * NativeMath.LN2) + (scale + offset);
}

/** x less this many half turns. The first part of π is short, so that its product is exact. */
@inline function lessHalfTurns(x: f64, count: f64): f64 {
  return x - count * 3.1415926534682512 - count * 1.2154201013012384e-10;
}

/** The sine of r plus the half turns that `shifted` holds, for |r| up to a quarter turn. */
@inline function turnedSine(r: f64, shifted: f64): f64 {
  const r2 = r * r;
  const r4 = r2 * r2;
  const low = 1 - r2 * (1.0 / 6) + r4 * (1.0 / 120 - r2 * (1.0 / 5040));
  const high = 1.0 / 362880 - r2 * (1.0 / 39916800) + r4 * (1.0 / 6227020800);
  const signed = reinterpret<f64>(reinterpret<i64>(r) ^ (reinterpret<i64>(shifted) << 63));
  return signed * (low + r4 * r4 * high);
}

/** Lambert's continued fraction, cut off and multiplied out, for |r| up to an eighth of a turn. */
@inline function tangent(r: f64, isInverted: bool): f64 {
  const r2 = r * r;
  const r4 = r2 * r2;
  const sine = r * (10395 - 1260 * r2 + 21 * r4);
  const cosine = 10395 - 4725 * r2 + r4 * (210 - r2);
  return isInverted ? -cosine / sine : sine / cosine;
}

export function _sinf(x: f32): f32 {
  if (!(abs(x) < farAngle)) return anySin(x);
  const shifted = <f64>x * (1 / NativeMath.PI) + shifter;
  return <f32>turnedSine(lessHalfTurns(x, shifted - shifter), shifted);
}

export function _cosf(x: f32): f32 {
  if (!(abs(x) < farAngle)) return anyCos(x);
  const shifted = <f64>x * (1 / NativeMath.PI) + 0.5 + shifter;
  return <f32>turnedSine(lessHalfTurns(x, shifted - shifter - 0.5), shifted);
}

export function _tanf(x: f32): f32 {
  // A filter's angle is this small for any frequency under a quarter of the sample rate.
  if (abs(x) < NativeMathf.PI / 4) return <f32>tangent(x, false);
  if (!(abs(x) < farAngle)) return anyTan(x);
  const shifted = <f64>x * (2 / NativeMath.PI) + shifter;
  const isOdd = <bool>(reinterpret<i64>(shifted) & 1);
  return <f32>tangent(lessHalfTurns(x, (shifted - shifter) * 0.5), isOdd);
}

export function _tanhf(x: f32): f32 {
  if (abs(x) > 10) return copysign<f32>(1, x);
  const grown = twoToThe(<f64>abs(x) * (2 * NativeMath.LOG2E), -1);
  return copysign(<f32>(grown / (grown + 2)), x);
}

export function _expf(x: f32): f32 {
  return abs(x) < 300 ? <f32>twoToThe(<f64>x * NativeMath.LOG2E, 0) : anyExp(x);
}

/** Faust's wasm asks even for a square this way. Decibels and notes have the bases 10 and 2. */
export function _powf(x: f32, y: f32): f32 {
  if (y == 2) return x * x;
  const square = <f64>x * x;
  if (y == 3) return <f32>(square * x);
  if (y == 4) return <f32>(square * square);
  if (abs(y) < 300) {
    if (x == 10) return <f32>twoToThe(<f64>y * (NativeMath.LN10 / NativeMath.LN2), 0);
    if (x == 2) return <f32>twoToThe(y, 0);
  }
  return anyPow(x, y);
}

/** It is exact, since a single's product with a quotient of 24 bits fits a double. */
export function _fmodf(x: f32, y: f32): f32 {
  if (abs(x) < abs(y)) return x;
  const quotient = trunc(<f64>x / y);
  return abs(quotient) < <f64>(1 << 24) ? copysign(<f32>(x - quotient * y), x) : anyMod(x, y);
}
