// What translated kernels are written in.
#include <fenv.h>

#include "../machine.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef __int128 s128;
typedef float f32;
typedef double f64;

#define INLINE static inline __attribute__((always_inline))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define SATURATE(x, Type, low, high, top) (x != x ? 0 : x <= low ? (Type)low : x >= high ? (Type)top : (Type)x)

// For each width: the number with given bits, the bits of a number, and a * b + c rounded in a direction.
#define FLOATING(Real, Bits, fused)                              \
  typedef union {                                                \
    Real real;                                                   \
    Bits bits;                                                   \
  } Real##_or_bits;                                              \
  INLINE Real to_##Real(Bits bits) {                             \
    return (Real##_or_bits){.bits = bits}.real;                  \
  }                                                              \
  INLINE Bits from_##Real(Real real) {                           \
    return (Real##_or_bits){.real = real}.bits;                  \
  }                                                              \
  static Real directed_##Real(Real a, Real b, Real c, int way) { \
    fesetround(way);                                             \
    volatile Real late = a;                                      \
    volatile Real result = fused(late, b, c);                    \
    fesetround(FE_TONEAREST);                                    \
    return result;                                               \
  }
FLOATING(f32, u32, __builtin_fmaf)
FLOATING(f64, u64, __builtin_fma)

// Each four bits of `choices` pick a byte of b and a, or its sign.
static u32 permute(u32 a, u32 b, u32 choices) {
  u32 result = 0;
  for (int k = 0; k < 4; ++k, choices >>= 4) {
    const s8 byte = ((u64)b << 32 | a) >> 8 * (choices & 7);
    result |= (u32)(u8)(choices & 8 ? byte >> 7 : byte) << 8 * k;
  }
  return result;
}
