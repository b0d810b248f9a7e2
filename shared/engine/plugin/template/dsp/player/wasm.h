// WebAssembly's operations, for the code that is translated from it. A trap sets a flag, and the
// code runs on with a harmless value to the end of its block.
#ifndef PLAYER_WASM_H
#define PLAYER_WASM_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__)
#error "A patch needs exact arithmetic: compile it without -ffast-math."
#endif

// A fused multiply and add rounds differently, and feedback would make that audible.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(__STRICT_ANSI__) && defined(__FP_FAST_FMA)
#pragma GCC optimize("fp-contract=off")
#endif

#if defined(__GNUC__)
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define HELPER static inline __attribute__((always_inline, unused))
#else
#define RARELY(condition) (condition)
#define HELPER static __forceinline
#endif

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;
typedef float f32;
typedef double f64;

// What the translated code of one instance shares.
typedef struct {
  bool trapped;
  // The size of the memory that holds the buffers and the sounds.
  u32 io_bytes;
  // Scratch values of the maths functions.
  union {
    u64 as_u64;
    f64 as_f64;
  } globals[8];
} Machine;

HELPER u32 trap(Machine* m) {
  m->trapped = true;
  return 0;
}

// An address, if it is no greater than the last at which its value would fit.
HELPER u32 inside(Machine* m, u32 address, u32 last) {
  return RARELY(address > last) ? trap(m) : address;
}

#define MEMORY(T)                     \
  HELPER T load_##T(const u8* at) {   \
    T value;                          \
    memcpy(&value, at, sizeof value); \
    return value;                     \
  }                                   \
  HELPER void store_##T(u8* at, T value) { memcpy(at, &value, sizeof value); }
MEMORY(u32)
MEMORY(u64)
MEMORY(f32)
MEMORY(f64)

// The minimum and the maximum pass on a NaN from either side, so that a limiter cannot hide one.
#define REAL(T, Bits)                                                       \
  HELPER Bits bits_of_##T(T x) { return load_##Bits((const u8*)&x); }       \
  HELPER T T##_of_bits(Bits x) { return load_##T((const u8*)&x); }          \
  HELPER T min_##T(T a, T b) { return RARELY(a != a) ? a : a < b ? a : b; } \
  HELPER T max_##T(T a, T b) { return RARELY(a != a) ? a : a > b ? a : b; }
REAL(f32, u32)
REAL(f64, u64)

HELPER u32 whole_f32(Machine* m, f32 x) {
  return RARELY(!(fabsf(x) < 2147483648.0f) && x != -2147483648.0f) ? trap(m) : (u32)(s32)x;
}

HELPER u32 whole_f64(Machine* m, f64 x) {
  return RARELY(!(x > -2147483649.0 && x < 2147483648.0)) ? trap(m) : (u32)(s32)x;
}

HELPER u32 saturate_s32(f64 x) {
  return x != x ? 0 : x <= INT32_MIN ? (u32)INT32_MIN : x >= INT32_MAX ? INT32_MAX : (u32)(s32)x;
}

HELPER u64 saturate_u64(f64 x) {
  return !(x > 0) ? 0 : x >= 18446744073709551616.0 ? UINT64_MAX : (u64)x;
}

HELPER u32 divide_s32(Machine* m, u32 a, u32 b) {
  const bool overflows = a == (u32)INT32_MIN && b == UINT32_MAX;
  return RARELY(b == 0 || overflows) ? trap(m) : (u32)((s32)a / (s32)b);
}

HELPER u32 divide_u32(Machine* m, u32 a, u32 b) { return RARELY(b == 0) ? trap(m) : a / b; }

HELPER u32 remainder_s32(Machine* m, u32 a, u32 b) {
  return RARELY(b == 0) ? trap(m) : b == UINT32_MAX ? 0 : (u32)((s32)a % (s32)b);
}

HELPER u64 leading_zeros(u64 x) {
  u64 count = 64;
  for (; x != 0; x >>= 1) count--;
  return count;
}

#endif
