#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/user_quantities.hpp"

namespace fluvia::reservoir {

/// A single number, or one for each well or each group. NaN is undefined.
struct ValueSet {
  char kind = 'F';  ///< F for a single number, or W or G.
  std::vector<double> values;
  int named = -1;  ///< The well whose value a single number is, if any.
};

bool is_formula_function(const std::string& name);

/// The kind of `ValueSet` that a formula gives; empty if it joins wells and groups.
std::optional<char> kind_of(const Term& formula);

/// What a condition has found.
struct Finding {
  bool holds = false;
  std::optional<std::vector<int>> wells;  ///< Those that meet it, ascending. Empty if it is not about wells.
};

/// Works out formulas and conditions.
struct Evaluator {
  std::function<ValueSet(const VectorReference&)> look_up;
  /// For each of a kind of set, whether it exists.
  std::function<std::vector<bool>(char kind)> members;
  QuantityRules rules;
  std::uint32_t draw = 0;  ///< Tells the random numbers of one evaluation from those of another.

  ValueSet evaluate(const Term& formula);
  /// Appends to `margins` the difference of the two sides of each inequality, for each well or group.
  Finding test(const Term& condition, std::vector<double>& margins);
};

}  // namespace fluvia::reservoir
