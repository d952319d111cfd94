#pragma once

#include <array>
#include <span>
#include <vector>

#include "expr/graph.hpp"

namespace fluvia::expr {

/// Evaluates formulas on the host, in double precision. It does not need the graph once made. Give
/// each thread a copy.
class Evaluator {
 public:
  /// `inputs` lists, in the order in which values will come, all the variables that `formulas` use.
  Evaluator(const std::vector<Expr>& formulas, const std::vector<Expr>& inputs);

  /// The value of each formula, valid until the next call.
  const std::vector<double>& operator()(std::span<const double> inputs);

 private:
  struct Instruction {
    double (*apply)(double, double, double);
    std::array<int, 3> operands;
    int result;
  };

  std::vector<Instruction> program_;
  std::vector<double> slots_;  ///< The inputs come first.
  std::vector<int> result_slots_;
  std::vector<double> results_;
};

}  // namespace fluvia::expr
