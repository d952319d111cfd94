#pragma once

#include <string>
#include <vector>

#include "expr/graph.hpp"

namespace fluvia::ode {

/// Formulas as data, which a kernel interprets. A compiler would take minutes over those of a large model.
struct Tape {
  std::vector<int> instructions;
  std::vector<double> numbers;
};

/// Writes the functions of a `Spec`. Each fills `out`, which may be its argument `x` too.
class FunctionWriter {
 public:
  /// With a tape, a long function becomes a loop over instructions there. It finds them through its argument
  /// `p`.
  explicit FunctionWriter(Tape* tape) : tape_(tape) {}

  std::string operator()(const char* name, const std::vector<std::string>& arguments,
                         const std::vector<expr::Expr>& formulas, bool conditions = false) const;

 private:
  Tape* tape_;
};

}  // namespace fluvia::ode
