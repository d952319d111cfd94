#pragma once

#include <string>
#include <vector>

#include "expr/graph.hpp"

namespace fluvia::expr {

/// `target` is kernel source, such as "out[2]" or "const Real rho".
struct Assignment {
  std::string target;
  Expr formula;
  bool condition = false;  ///< The target takes a truth value, not a number.
};

/// Statements of kernel source that compute each shared subexpression once and then assign every
/// target. They suit numbers and packs, in any mixture. They need "kernel/math.hpp", the formulas'
/// variables and a type `Scalar` in scope, and declare names of the form `v12_`.
std::string emit(const std::vector<Assignment>& assignments);

/// The same for the targets `array[0]`, `array[1]` and so on.
std::string emit(const std::string& array, const std::vector<Expr>& formulas);

/// Kernel source for a constant of type `Scalar`.
std::string emit_constant(double value);

}  // namespace fluvia::expr
