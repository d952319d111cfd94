#pragma once

#include "kernel/math.hpp"

namespace fluvia {

/// The most derivatives with which a GPU thread can hold several dual numbers in its registers.
inline constexpr int widest_in_registers = 10;

/// A value and its derivatives with respect to `N` variables: forward automatic differentiation.
/// `T` is a number or a pack. Comparisons look at values alone.
template <class T, int N>
struct Dual {
  static constexpr int width = N;

  T value;
  T derivative[N];

  Dual() = default;

  FLUVIA_FN explicit Dual(const T& constant) : value(constant) {
    FLUVIA_ROLLED_IF(N > widest_in_registers)
    for (int k = 0; k < N; ++k) derivative[k] = 0;
  }

  FLUVIA_FN static Dual variable(const T& at, int index) {
    Dual x(at);
    FLUVIA_ROLLED_IF(N > widest_in_registers)
    for (int k = 0; k < N; ++k) x.derivative[k] = k == index ? 1 : 0;
    return x;
  }

  /// The chain rule: f(*this), given f and its slope at `value`.
  FLUVIA_FN Dual chain(const T& result, const T& slope) const {
    Dual f;
    f.value = result;
    FLUVIA_ROLLED_IF(N > widest_in_registers)
    for (int k = 0; k < N; ++k) f.derivative[k] = slope * derivative[k];
    return f;
  }

  /// The chain rule for f(a, b).
  FLUVIA_FN static Dual chain(const T& result, const Dual& a, const T& by_a, const Dual& b, const T& by_b) {
    Dual f;
    f.value = result;
    FLUVIA_ROLLED_IF(N > widest_in_registers)
    for (int k = 0; k < N; ++k) f.derivative[k] = by_a * a.derivative[k] + by_b * b.derivative[k];
    return f;
  }

  FLUVIA_FN Dual operator-() const { return chain(-value, T(-1)); }

  FLUVIA_FN friend Dual operator+(Dual a, const Dual& b) {
    a.value += b.value;
    FLUVIA_ROLLED_IF(N > widest_in_registers)
    for (int k = 0; k < N; ++k) a.derivative[k] += b.derivative[k];
    return a;
  }
  FLUVIA_FN friend Dual operator-(Dual a, const Dual& b) {
    a.value -= b.value;
    FLUVIA_ROLLED_IF(N > widest_in_registers)
    for (int k = 0; k < N; ++k) a.derivative[k] -= b.derivative[k];
    return a;
  }
  FLUVIA_FN friend Dual operator*(const Dual& a, const Dual& b) {
    return chain(a.value * b.value, a, b.value, b, a.value);
  }
  FLUVIA_FN friend Dual operator/(const Dual& a, const Dual& b) {
    const T inverse = 1 / b.value;
    const T ratio = a.value * inverse;
    return chain(ratio, a, inverse, b, -ratio * inverse);
  }

  FLUVIA_FN friend Dual operator+(Dual a, const T& b) {
    a.value += b;
    return a;
  }
  FLUVIA_FN friend Dual operator+(const T& a, const Dual& b) { return b + a; }
  FLUVIA_FN friend Dual operator-(const Dual& a, const T& b) { return a + -b; }
  FLUVIA_FN friend Dual operator-(const T& a, const Dual& b) { return -b + a; }
  FLUVIA_FN friend Dual operator*(const Dual& a, const T& b) { return a.chain(a.value * b, b); }
  FLUVIA_FN friend Dual operator*(const T& a, const Dual& b) { return b * a; }
  FLUVIA_FN friend Dual operator/(const Dual& a, const T& b) { return a * (1 / b); }
  FLUVIA_FN friend Dual operator/(const T& a, const Dual& b) {
    const T inverse = 1 / b.value;
    return b.chain(a * inverse, -a * inverse * inverse);
  }

#define FLUVIA_ASSIGNMENT(op)                  \
  template <class U>                           \
  FLUVIA_FN Dual& operator op##=(const U& b) { \
    return *this = *this op b;                 \
  }
  FLUVIA_ASSIGNMENT(+)
  FLUVIA_ASSIGNMENT(-)
  FLUVIA_ASSIGNMENT(*)
  FLUVIA_ASSIGNMENT(/)
#undef FLUVIA_ASSIGNMENT

#define FLUVIA_COMPARISON(op)                                                                    \
  FLUVIA_FN friend auto operator op(const Dual& a, const Dual& b) { return a.value op b.value; } \
  FLUVIA_FN friend auto operator op(const Dual& a, const T& b) { return a.value op b; }          \
  FLUVIA_FN friend auto operator op(const T& a, const Dual& b) { return a op b.value; }
  FLUVIA_COMPARISON(<)
  FLUVIA_COMPARISON(<=)
  FLUVIA_COMPARISON(>)
  FLUVIA_COMPARISON(>=)
#undef FLUVIA_COMPARISON

  FLUVIA_FN friend Dual pow(const Dual& x, const T& exponent) {
    return x.chain(pow(x.value, exponent), exponent * pow(x.value, exponent - 1));
  }
  FLUVIA_FN friend Dual pow(const Dual& x, const Dual& exponent) {
    const T power = pow(x.value, exponent.value);
    const T by_exponent = select(x.value > 0, power * log(x.value), 0);
    return chain(power, x, exponent.value * pow(x.value, exponent.value - 1), exponent, by_exponent);
  }
};

template <class T, int N>
struct ScalarType<Dual<T, N>> {
  using Type = ScalarOf<T>;
};

template <class T, int N>
FLUVIA_FN T value_of(const Dual<T, N>& x) {
  return x.value;
}

template <class Condition, class T, int N>
FLUVIA_FN Dual<T, N> blend(const Condition& condition, const Dual<T, N>& a, const Dual<T, N>& b) {
  Dual<T, N> result;
  result.value = blend(condition, a.value, b.value);
  FLUVIA_ROLLED_IF(N > widest_in_registers)
  for (int k = 0; k < N; ++k) result.derivative[k] = blend(condition, a.derivative[k], b.derivative[k]);
  return result;
}

template <class T, int N>
FLUVIA_FN Dual<T, N> blend(bool condition, const Dual<T, N>& a, const Dual<T, N>& b) {
  return condition ? a : b;
}

/// Defines a function of a dual number from its slope, which may use the argument `x` and the result `f`.
#define FLUVIA_DERIVATIVE(name, slope)              \
  template <class T, int N>                         \
  FLUVIA_FN Dual<T, N> name(const Dual<T, N>& at) { \
    const T x = at.value;                           \
    const T f = name(x);                            \
    return at.chain(f, T(slope));                   \
  }
FLUVIA_DERIVATIVE(fabs, select(x < 0, T(-1), T(1)))
FLUVIA_DERIVATIVE(sqrt, 1 / (2 * f))
FLUVIA_DERIVATIVE(cbrt, f / (3 * x))
FLUVIA_DERIVATIVE(exp, f)
FLUVIA_DERIVATIVE(log, 1 / x)
FLUVIA_DERIVATIVE(log10, ScalarOf<T>(0.4342944819032518) / x)
FLUVIA_DERIVATIVE(sin, cos(x))
FLUVIA_DERIVATIVE(cos, -sin(x))
FLUVIA_DERIVATIVE(tan, 1 + f * f)
FLUVIA_DERIVATIVE(atan, 1 / (1 + x * x))
FLUVIA_DERIVATIVE(tanh, 1 - f * f)
#undef FLUVIA_DERIVATIVE

}  // namespace fluvia
