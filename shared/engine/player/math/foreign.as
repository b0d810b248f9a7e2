// AssemblyScript. The rest of C's <math.h>, which patches reach through `ffunction`. Each is worked
// out in double precision. Nothing here uses memory, so functions with tables come from math.as.

@external("env", "_sin") declare function sin(x: f64): f64;
@external("env", "_cos") declare function cos(x: f64): f64;
@external("env", "_exp") declare function exp(x: f64): f64;
@external("env", "_log") declare function log(x: f64): f64;
@external("env", "_pow") declare function pow(x: f64, y: f64): f64;
@external("env", "_round") declare function round(x: f64): f64;

const pi = NativeMath.PI;
const rootPi: f64 = 1.7724538509055160;
const eulerGamma: f64 = 0.5772156649015329;

export function _logb(x: f64): f64 {
  if (x == 0) return -Infinity;
  if (!isFinite(x)) return abs(x);
  const biased = <i32>(reinterpret<u64>(abs(x)) >> 52);
  return biased > 0 ? <f64>(biased - 1023) : _logb(NativeMath.scalbn(x, 64)) - 64;
}

export function _log2(x: f64): f64 {
  if (!(x > 0 && isFinite(x))) return log(x);
  let exponent = _logb(x);
  if (NativeMath.scalbn(x, -<i32>exponent) > NativeMath.SQRT2) exponent++;
  return exponent + log(NativeMath.scalbn(x, -<i32>exponent)) * NativeMath.LOG2E;
}

export function _nextafter(x: f64, y: f64): f64 {
  if (!(x < y || x > y)) return isNaN(x) ? x : y;
  if (x == 0) return copysign(f64.MIN_VALUE, y);
  return reinterpret<f64>(reinterpret<i64>(x) + (x < y == x > 0 ? 1 : -1));
}

export function _nextafterf(x: f32, y: f32): f32 {
  if (!(x < y || x > y)) return isNaN(x) ? x : y;
  if (x == 0) return copysign(f32.MIN_VALUE, y);
  return reinterpret<f32>(reinterpret<i32>(x) + (x < y == x > 0 ? 1 : -1));
}

/** Near 0 by the series whose terms all have one sign, so that nothing cancels. */
export function _erf(x: f64): f64 {
  if (!(abs(x) < 3)) return copysign(1 - _erfc(abs(x)), x);
  let sum = x;
  for (let term = x, odd = 3.0; abs(term) > 1e-17 * abs(sum); odd += 2) {
    term *= (2 * x * x) / odd;
    sum += term;
  }
  return (2 / rootPi) * exp(-x * x) * sum;
}

/** Far from 0 by Laplace's continued fraction, which needs fewer terms the larger x is. */
export function _erfc(x: f64): f64 {
  if (x < 1.5) return 1 - _erf(x);
  let denominator = x;
  for (let n = ceil(10 + 220 / (x * x)); n > 0; n--) denominator = x + n / 2 / denominator;
  return exp(-x * x) / (rootPi * denominator);
}

/** Stirling's series is exact to the last digit from here on. */
const stirlingFrom: f64 = 16;

/** ln Γ(x) less (x − ½) ln x − x. */
function stirlingRest(x: f64): f64 {
  const r = 1 / (x * x);
  const series = 1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)));
  return 0.9189385332046728 + series / x;
}

function sinPi(x: f64): f64 {
  const whole = nearest(x);
  return sin(pi * (x - whole)) * (whole / 2 == floor(whole / 2) ? 1 : -1);
}

export function _tgamma(x: f64): f64 {
  if (x == 0) return 1 / x;
  if (x < 0) return x == floor(x) ? NaN : pi / (sinPi(x) * _tgamma(1 - x));
  if (x > 172) return Infinity;
  let product = 1.0;
  if (x == floor(x)) {
    while (--x > 1) product *= x;
    return product;
  }
  for (; x < stirlingFrom; x++) product *= x;
  const halfPower = pow(x, x / 2 - 0.25);
  return (halfPower * exp(-x) * halfPower * exp(stirlingRest(x))) / product;
}

export function _lgamma(x: f64): f64 {
  if (abs(x) == Infinity || (x <= 0 && x == floor(x))) return Infinity;
  if (abs(x) < 1e-20) return -log(abs(x));
  if (abs(x) < stirlingFrom) return log(abs(_tgamma(x)));
  if (x < 0) return log(pi / abs(sinPi(x))) - _lgamma(1 - x);
  return (x - 0.5) * log(x) - x + stirlingRest(x);
}

/** Hankel's expansion is exact to the last digit from here on. */
const hankelFrom: f64 = 25;
/** The recurrences take one step for each order, so a higher one gives NaN and not a stall. */
const highestOrder = 100000;

/** J, or else Y, of order 0 or 1 at a large x. */
function hankel(order: i32, x: f64, isJ: bool): f64 {
  if (x == Infinity) return 0;
  let p = 1.0, q = 0.0, term = 1.0;
  for (let k = 1; k < 24; k++) {
    term *= <f64>(4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    if (k & 1) q += k & 2 ? -term : term;
    else p += k & 2 ? -term : term;
  }
  // The cosine and sine of x less an eighth of a turn, and less a quarter more for order 1.
  const c = order ? sin(x) - cos(x) : sin(x) + cos(x);
  const s = order ? -sin(x) - cos(x) : sin(x) - cos(x);
  return (isJ ? p * c - q * s : p * s + q * c) / (rootPi * sqrt(x));
}

/** What `miller` also leaves: the sums of Neumann's series for Y0 and for Y1. */
let evenSum: f64 = 0, oddSum: f64 = 0;

/** J by recurrence down from an order at which it is negligible, scaled so that J0 + 2 ΣJ2k = 1. */
function miller(order: i32, x: f64): f64 {
  const reach = max(<f64>order, x);
  let above = 0.0, here = 1e-280, wanted = 0.0, total = 0.0, even = 0.0, odd = 0.0;
  for (let n = <i32>(reach + 14 + 6 * sqrt(reach)); n >= 0; n--) {
    const k = <f64>(n >> 1), signed = n & 2 ? -here : here;
    if (n == order) wanted = here;
    if (!(n & 1)) total += n ? 2 * here : here;
    if (n > 1 && n & 1) odd += (signed * n) / (k * (k + 1));
    else if (n > 1) even += signed / k;
    const below = ((2 * n) / x) * here - above;
    const scale = abs(below) > 1e100 ? 1e-100 : 1.0;
    above = here * scale;
    here = below * scale;
    wanted *= scale; total *= scale; even *= scale; odd *= scale;
  }
  evenSum = even / total;
  oddSum = odd / total;
  return wanted / total;
}

/** The recurrence up from orders 0 and 1, which is stable for Y, and for J below x. */
function climb(order: i32, x: f64, below: f64, here: f64): f64 {
  for (let n = 1; n < order && isFinite(here); n++) {
    const above = ((2 * n) / x) * here - below;
    below = here;
    here = above;
  }
  return order ? here : below;
}

export function _jn(order: i32, x: f64): f64 {
  if (isNaN(x) || <u32>abs(order) > <u32>highestOrder) return NaN;
  if (order < 0) return _jn(-order, -x);
  if (x < 0) return order & 1 ? -_jn(order, -x) : _jn(order, -x);
  if (x < 1e-9) return pow(x / 2, order) / _tgamma(order + 1);
  if (x < hankelFrom || x < order) return miller(order, x);
  return climb(order, x, hankel(0, x, true), hankel(1, x, true));
}

export function _yn(order: i32, x: f64): f64 {
  if (!(x >= 0) || <u32>abs(order) > <u32>highestOrder) return NaN;
  if (order < 0) return order & 1 ? -_yn(-order, x) : _yn(-order, x);
  if (x == 0) return -Infinity;
  if (x >= hankelFrom) return climb(order, x, hankel(0, x, false), hankel(1, x, false));
  evenSum = oddSum = 0;
  const j0 = _jn(0, x), j1 = _jn(1, x), lead = log(x / 2) + eulerGamma;
  const y0 = lead * j0 - 2 * evenSum, y1 = (lead - 1) * j1 - j0 / x - oddSum;
  return (2 / pi) * climb(order, x, y0, y1);
}

export function _cbrt(x: f64): f64 { return NativeMath.cbrt(x); }
export function _ceil(x: f64): f64 { return ceil(x); }
export function _exp10(x: f64): f64 { return pow(10, x); }
export function _exp2(x: f64): f64 { return pow(2, x); }
export function _expm1(x: f64): f64 { return NativeMath.expm1(x); }
export function _fabs(x: f64): f64 { return abs(x); }
export function _fdim(x: f64, y: f64): f64 { return x <= y ? 0 : x - y; }
export function _floor(x: f64): f64 { return floor(x); }
export function _fma(x: f64, y: f64, z: f64): f64 { return x * y + z; }
export function _fmax(x: f64, y: f64): f64 { return isNaN(x) || y > x ? y : x; }
export function _fmin(x: f64, y: f64): f64 { return isNaN(x) || y < x ? y : x; }
export function _hypot(x: f64, y: f64): f64 { return NativeMath.hypot(x, y); }
export function _ilogb(x: f64): i32 { return <i32>_logb(x); }
export function _isfinite(x: f64): i32 { return i32(isFinite(x)); }
export function _j0(x: f64): f64 { return _jn(0, x); }
export function _j1(x: f64): f64 { return _jn(1, x); }
export function _ldexp(x: f64, n: i32): f64 { return NativeMath.scalbn(x, n); }
export function _log1p(x: f64): f64 { return NativeMath.log1p(x); }
export function _lrint(x: f64): i32 { return <i32>nearest(x); }
export function _lround(x: f64): i32 { return <i32>round(x); }
export function _nearbyint(x: f64): f64 { return nearest(x); }
export function _rint(x: f64): f64 { return nearest(x); }
export function _scalbn(x: f64, n: i32): f64 { return NativeMath.scalbn(x, n); }
export function _signbit(x: f64): i32 { return i32(copysign(1.0, x) < 0); }
export function _sqrt(x: f64): f64 { return sqrt(x); }
export function _trunc(x: f64): f64 { return trunc(x); }
export function _y0(x: f64): f64 { return _yn(0, x); }
export function _y1(x: f64): f64 { return _yn(1, x); }

export function _cbrtf(x: f32): f32 { return <f32>_cbrt(x); }
export function _ceilf(x: f32): f32 { return <f32>_ceil(x); }
export function _erff(x: f32): f32 { return <f32>_erf(x); }
export function _erfcf(x: f32): f32 { return <f32>_erfc(x); }
export function _exp10f(x: f32): f32 { return <f32>_exp10(x); }
export function _exp2f(x: f32): f32 { return <f32>_exp2(x); }
export function _expm1f(x: f32): f32 { return <f32>_expm1(x); }
export function _fabsf(x: f32): f32 { return <f32>_fabs(x); }
export function _fdimf(x: f32, y: f32): f32 { return <f32>_fdim(x, y); }
export function _floorf(x: f32): f32 { return <f32>_floor(x); }
export function _fmaf(x: f32, y: f32, z: f32): f32 { return <f32>_fma(x, y, z); }
export function _fmaxf(x: f32, y: f32): f32 { return <f32>_fmax(x, y); }
export function _fminf(x: f32, y: f32): f32 { return <f32>_fmin(x, y); }
export function _hypotf(x: f32, y: f32): f32 { return <f32>_hypot(x, y); }
export function _ilogbf(x: f32): i32 { return _ilogb(x); }
export function _isfinitef(x: f32): i32 { return _isfinite(x); }
export function _j0f(x: f32): f32 { return <f32>_j0(x); }
export function _j1f(x: f32): f32 { return <f32>_j1(x); }
export function _jnf(order: i32, x: f32): f32 { return <f32>_jn(order, x); }
export function _ldexpf(x: f32, n: i32): f32 { return <f32>_ldexp(x, n); }
export function _lgammaf(x: f32): f32 { return <f32>_lgamma(x); }
export function _log1pf(x: f32): f32 { return <f32>_log1p(x); }
export function _log2f(x: f32): f32 { return <f32>_log2(x); }
export function _logbf(x: f32): f32 { return <f32>_logb(x); }
export function _lrintf(x: f32): i32 { return _lrint(x); }
export function _lroundf(x: f32): i32 { return _lround(x); }
export function _nearbyintf(x: f32): f32 { return <f32>_nearbyint(x); }
export function _rintf(x: f32): f32 { return <f32>_rint(x); }
export function _scalbnf(x: f32, n: i32): f32 { return <f32>_scalbn(x, n); }
export function _signbitf(x: f32): i32 { return _signbit(x); }
export function _sqrtf(x: f32): f32 { return <f32>_sqrt(x); }
export function _tgammaf(x: f32): f32 { return <f32>_tgamma(x); }
export function _truncf(x: f32): f32 { return <f32>_trunc(x); }
export function _y0f(x: f32): f32 { return <f32>_y0(x); }
export function _y1f(x: f32): f32 { return <f32>_y1(x); }
export function _ynf(order: i32, x: f32): f32 { return <f32>_yn(order, x); }
