#pragma once

#include <string_view>

namespace fluvia::expr {

// clang-format off
enum class Op {
  constant, variable,
  add, subtract, multiply, divide, negate, pow, min, max, atan2,
  abs, floor, ceil, sqrt, cbrt, exp, expm1, log, log1p, log10, sin, cos, tan, asin, acos, atan,
  sinh, cosh, tanh, asinh, acosh, atanh, erf,
  limit,  // As `where`, between a quotient's series near a removable 0 / 0 and the quotient. It never jumps.
  where,
  less, less_equal, equal, both, either, negation,  // These give truth values.
};
// clang-format on

struct Operation {
  Op op;
  std::string_view function;  ///< Its name in a formula, unless it is an operator.
  int arity;
  std::string_view code;  ///< Kernel source, with {} for each operand.
  double (*apply)(double, double, double);
};

const Operation& operation(Op op);

/// Whether the first operand is a condition that picks one of the other two.
inline bool chooses(Op op) { return op == Op::where || op == Op::limit; }

inline bool gives_truth(Op op) { return op >= Op::less; }

}  // namespace fluvia::expr
