// AssemblyScript. The functions that Faust's wasm imports, under the names that it asks for.
// A call from wasm to wasm costs a fraction of a call to JavaScript's Math.
// quick.as stands in front of the commonest. round, remainder and copysign are those of C.

// AssemblyScript 0.28 reduces some large angles wrongly, such as 1.7e6, so JavaScript gets those.
const farAngle: f64 = 1e6;
@external("Math", "sin") declare function farSin(x: f64): f64;
@external("Math", "cos") declare function farCos(x: f64): f64;
@external("Math", "tan") declare function farTan(x: f64): f64;

/** Halves go away from zero. */
function roundAway(x: f64): f64 {
  const whole = trunc(x);
  return abs(x - whole) >= 0.5 ? whole + copysign(1.0, x) : whole;
}

/** The exact remainder of a division that rounds toward zero. */
function modulo(x: f64, y: f64): f64 {
  // A phase that wraps is nearly always less than one period over.
  if (x >= 0 && y > 0) {
    if (x < y) return x;
    if (x < 2 * y) return x - y;
  }
  return NativeMath.mod(x, y);
}

/** The exact remainder of a division that rounds to the nearest, and a half to the even. */
function nearestRemainder(x: f64, y: f64): f64 {
  const period = abs(y);
  let rest = NativeMath.mod(abs(x), 2 * period);
  if (rest > period - rest) {
    rest -= period;
    if (rest >= period - rest) rest -= period;
  }
  return copysign(1.0, x) * rest;
}

export function _abs(x: i32): i32 {
  return abs(x);
}

export function _acosf(x: f32): f32 { return NativeMathf.acos(x); }
export function _acoshf(x: f32): f32 { return NativeMathf.acosh(x); }
export function _asinf(x: f32): f32 { return NativeMathf.asin(x); }
export function _asinhf(x: f32): f32 { return NativeMathf.asinh(x); }
export function _atanf(x: f32): f32 { return NativeMathf.atan(x); }
export function _atanhf(x: f32): f32 { return NativeMathf.atanh(x); }
export function _cosf(x: f32): f32 { return <f32>farCos(x); }
export function _coshf(x: f32): f32 { return NativeMathf.cosh(x); }
export function _expf(x: f32): f32 { return NativeMathf.exp(x); }
export function _logf(x: f32): f32 { return NativeMathf.log(x); }
export function _log10f(x: f32): f32 { return NativeMathf.log10(x); }
export function _sinf(x: f32): f32 { return <f32>farSin(x); }
export function _sinhf(x: f32): f32 { return NativeMathf.sinh(x); }
export function _tanf(x: f32): f32 { return <f32>farTan(x); }
export function _atan2f(y: f32, x: f32): f32 { return NativeMathf.atan2(y, x); }
export function _powf(x: f32, y: f32): f32 { return NativeMathf.pow(x, y); }
export function _fmodf(x: f32, y: f32): f32 { return <f32>modulo(x, y); }
export function _remainderf(x: f32, y: f32): f32 { return <f32>nearestRemainder(x, y); }
export function _roundf(x: f32): f32 { return <f32>roundAway(x); }
export function _copysignf(x: f32, y: f32): f32 { return copysign(x, y); }
export function _isnanf(x: f32): i32 { return i32(isNaN(x)); }
export function _isinff(x: f32): i32 { return i32(abs(x) == Infinity); }

export function _acos(x: f64): f64 { return NativeMath.acos(x); }
export function _acosh(x: f64): f64 { return NativeMath.acosh(x); }
export function _asin(x: f64): f64 { return NativeMath.asin(x); }
export function _asinh(x: f64): f64 { return NativeMath.asinh(x); }
export function _atan(x: f64): f64 { return NativeMath.atan(x); }
export function _atanh(x: f64): f64 { return NativeMath.atanh(x); }
export function _cos(x: f64): f64 { return abs(x) < farAngle ? NativeMath.cos(x) : farCos(x); }
export function _cosh(x: f64): f64 { return NativeMath.cosh(x); }
export function _exp(x: f64): f64 { return NativeMath.exp(x); }
export function _log(x: f64): f64 { return NativeMath.log(x); }
export function _log10(x: f64): f64 { return NativeMath.log10(x); }
export function _sin(x: f64): f64 { return abs(x) < farAngle ? NativeMath.sin(x) : farSin(x); }
export function _sinh(x: f64): f64 { return NativeMath.sinh(x); }
export function _tan(x: f64): f64 { return abs(x) < farAngle ? NativeMath.tan(x) : farTan(x); }
export function _tanh(x: f64): f64 { return NativeMath.tanh(x); }
export function _atan2(y: f64, x: f64): f64 { return NativeMath.atan2(y, x); }
export function _pow(x: f64, y: f64): f64 { return NativeMath.pow(x, y); }
export function _fmod(x: f64, y: f64): f64 { return modulo(x, y); }
export function _remainder(x: f64, y: f64): f64 { return nearestRemainder(x, y); }
export function _round(x: f64): f64 { return roundAway(x); }
export function _copysign(x: f64, y: f64): f64 { return copysign(x, y); }
export function _isnan(x: f64): i32 { return i32(isNaN(x)); }
export function _isinf(x: f64): i32 { return i32(abs(x) == Infinity); }
