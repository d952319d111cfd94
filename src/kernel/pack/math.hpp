#pragma once

#include "kernel/pack/pack.hpp"

namespace fluvia {

// Lane by lane. The compiler turns the loops of fabs, sqrt, floor, ceil and copysign into one instruction.
#define FLUVIA_UNARY(name)                                                       \
  template <class T, int W>                                                      \
  FLUVIA_FN Pack<T, W> name(Pack<T, W> x) {                                      \
    T values[W];                                                                 \
    __builtin_memcpy(values, &x, sizeof x);                                      \
    _Pragma("omp simd") for (int l = 0; l < W; ++l) values[l] = name(values[l]); \
    __builtin_memcpy(&x.lanes, values, sizeof x);                                \
    return x;                                                                    \
  }
#define FLUVIA_BINARY(name)                                                            \
  template <class T, int W>                                                            \
  FLUVIA_FN Pack<T, W> name(Pack<T, W> x, Pack<T, W> y) {                              \
    T left[W];                                                                         \
    T right[W];                                                                        \
    __builtin_memcpy(left, &x, sizeof x);                                              \
    __builtin_memcpy(right, &y, sizeof y);                                             \
    _Pragma("omp simd") for (int l = 0; l < W; ++l) left[l] = name(left[l], right[l]); \
    __builtin_memcpy(&x.lanes, left, sizeof x);                                        \
    return x;                                                                          \
  }                                                                                    \
  template <class T, int W>                                                            \
  FLUVIA_FN Pack<T, W> name(Pack<T, W> x, Mutable<T> y) {                              \
    return name(x, Pack<T, W>(y));                                                     \
  }                                                                                    \
  template <class T, int W>                                                            \
  FLUVIA_FN Pack<T, W> name(Mutable<T> x, Pack<T, W> y) {                              \
    return name(Pack<T, W>(x), y);                                                     \
  }
FLUVIA_FOR_UNARY_MATH(FLUVIA_UNARY)
FLUVIA_FOR_BINARY_MATH(FLUVIA_BINARY)
#undef FLUVIA_UNARY
#undef FLUVIA_BINARY

#if defined(__AVX2__) && defined(FLUVIA_GLIBC)

// glibc's vector maths library, under the names of the x86-64 vector function ABI.
#define FLUVIA_VECTOR_UNARY(T, W, isa, name, symbol)                                                    \
  extern "C" __attribute__((const)) pack::Vector<T, W> _ZGV##isa##N##W##v_##symbol(pack::Vector<T, W>); \
  FLUVIA_FN Pack<T, W> name(Pack<T, W> x) { return Pack<T, W>(_ZGV##isa##N##W##v_##symbol(x.lanes)); }
#define FLUVIA_VECTOR_MATH(T, W, isa, suffix)                                                               \
  FLUVIA_VECTOR_UNARY(T, W, isa, exp, exp##suffix)                                                          \
  FLUVIA_VECTOR_UNARY(T, W, isa, log, log##suffix)                                                          \
  FLUVIA_VECTOR_UNARY(T, W, isa, sin, sin##suffix)                                                          \
  FLUVIA_VECTOR_UNARY(T, W, isa, cos, cos##suffix)                                                          \
  extern "C" __attribute__((const)) pack::Vector<T, W> _ZGV##isa##N##W##vv_pow##suffix(pack::Vector<T, W>,  \
                                                                                       pack::Vector<T, W>); \
  FLUVIA_FN Pack<T, W> pow(Pack<T, W> x, Pack<T, W> y) {                                                    \
    return Pack<T, W>(_ZGV##isa##N##W##vv_pow##suffix(x.lanes, y.lanes));                                   \
  }
#ifdef FLUVIA_AVX512
FLUVIA_VECTOR_MATH(double, 8, e, )
FLUVIA_VECTOR_MATH(float, 16, e, f)
#else
FLUVIA_VECTOR_MATH(double, 4, d, )
FLUVIA_VECTOR_MATH(float, 8, d, f)
#endif
#undef FLUVIA_VECTOR_MATH
#undef FLUVIA_VECTOR_UNARY

#endif

}  // namespace fluvia
