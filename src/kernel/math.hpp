#pragma once

#include "kernel/config.hpp"

// Maths for plain numbers, and the generic functions that serve packs and dual numbers too. Call
// them unqualified, so that the overloads for those types are found.

#if defined(FLUVIA_OPENCL)
#define FLUVIA_DOUBLE_MATH(name) ::name
#define FLUVIA_FLOAT_MATH(name) ::name
#elif defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define FLUVIA_DOUBLE_MATH(name) ::name
#define FLUVIA_FLOAT_MATH(name) ::name##f
#elif defined(SYCL_LANGUAGE_VERSION)
#define FLUVIA_DOUBLE_MATH(name) ::sycl::name
#define FLUVIA_FLOAT_MATH(name) ::sycl::name
#else
#define FLUVIA_DOUBLE_MATH(name) __builtin_##name
#define FLUVIA_FLOAT_MATH(name) __builtin_##name##f
#endif

// clang-format off
#define FLUVIA_FOR_UNARY_MATH(X) \
  X(fabs) X(sqrt) X(cbrt) X(floor) X(ceil) X(exp) X(expm1) X(log) X(log1p) X(log10) X(sin) X(cos) X(tan) \
  X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf)
#define FLUVIA_FOR_BINARY_MATH(X) X(pow) X(atan2) X(fmod) X(copysign)
// clang-format on

#ifdef FLUVIA_OPENCL
// OpenCL's built-in functions have the symbols of these overloads.
#define FLUVIA_UNARY(name)                    \
  __attribute__((const)) double name(double); \
  __attribute__((const)) float name(float);
#define FLUVIA_BINARY(name)                           \
  __attribute__((const)) double name(double, double); \
  __attribute__((const)) float name(float, float);
FLUVIA_FOR_UNARY_MATH(FLUVIA_UNARY)
FLUVIA_FOR_BINARY_MATH(FLUVIA_BINARY)
#undef FLUVIA_UNARY
#undef FLUVIA_BINARY
#endif

namespace fluvia {

#define FLUVIA_UNARY(name)                                                \
  FLUVIA_FN double name(double x) { return FLUVIA_DOUBLE_MATH(name)(x); } \
  FLUVIA_FN float name(float x) { return FLUVIA_FLOAT_MATH(name)(x); }
#define FLUVIA_BINARY(name)                                                            \
  FLUVIA_FN double name(double x, double y) { return FLUVIA_DOUBLE_MATH(name)(x, y); } \
  FLUVIA_FN float name(float x, float y) { return FLUVIA_FLOAT_MATH(name)(x, y); }
FLUVIA_FOR_UNARY_MATH(FLUVIA_UNARY)
FLUVIA_FOR_BINARY_MATH(FLUVIA_BINARY)
#undef FLUVIA_UNARY
#undef FLUVIA_BINARY

template <class Scalar>
FLUVIA_FN Scalar infinity() {
  return bit_cast<float>(0x7f800000);
}

/// The distance from 1 to the next number.
template <class Scalar>
FLUVIA_FN constexpr Scalar epsilon() {
  return is_same<Scalar, float> ? 0x1p-23F : 0x1p-52F;
}

/// Changes the element type of a number or a pack. Reals become integers by truncation.
template <class To, class From>
FLUVIA_FN To convert(const From& x) {
  return static_cast<To>(x);
}

/// A number without its derivatives.
template <class Real>
FLUVIA_FN Real value_of(const Real& x) {
  return x;
}

template <class T>
FLUVIA_FN T blend(bool condition, const T& a, const T& b) {
  return condition ? a : b;
}

/// `condition ? a : b`, lane by lane. Both are evaluated.
template <class Condition, class A, class B>
FLUVIA_FN auto select(const Condition& condition, const A& a, const B& b) {
  using Common = decltype(a + b);
  return blend(condition, Common(a), Common(b));
}

FLUVIA_FN bool any(bool condition) { return condition; }

template <class T>
FLUVIA_FN T lesser(const T& a, const T& b) {
  return select(a < b, a, b);
}

template <class T>
FLUVIA_FN T greater(const T& a, const T& b) {
  return select(a > b, a, b);
}

/// `b` if the two are equal or unordered.
template <class A, class B>
FLUVIA_FN auto min(const A& a, const B& b) {
  using Common = decltype(a + b);
  return lesser(Common(a), Common(b));
}

/// `b` if the two are equal or unordered.
template <class A, class B>
FLUVIA_FN auto max(const A& a, const B& b) {
  using Common = decltype(a + b);
  return greater(Common(a), Common(b));
}

/// `x`, with its derivatives, on the closed interval, and the nearer bound outside it.
template <class Real, class Low, class High>
FLUVIA_FN auto clamp(const Real& x, const Low& low, const High& high) {
  return min(high, max(low, x));
}

template <class Real>
FLUVIA_FN Real abs(const Real& x) {
  return fabs(x);
}

template <class Real>
FLUVIA_FN Real square(const Real& x) {
  return x * x;
}

template <class Real>
FLUVIA_FN auto is_nan(const Real& x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <class Real>
FLUVIA_FN auto is_finite(const Real& x) {
  return abs(x) < infinity<ScalarOf<Real>>();
}

}  // namespace fluvia
