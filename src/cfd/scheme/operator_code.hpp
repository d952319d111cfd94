#pragma once

#include <string>
#include <vector>

#include "cfd/element/matrix.hpp"

namespace fluvia::cfd {

/// Turns operator matrices into the parts of kernels/operators.hpp: members of a `Spec`, and two tables.
struct OperatorCode {
  std::string code;
  std::vector<int> indices;
  std::vector<double> numbers;

  void add_operator(const std::string& name, const std::vector<Dense>& pieces);
  /// Adds to a table, and names the place.
  void add_indices(const std::string& name, const std::vector<int>& values);
  void add_numbers(const std::string& name, const std::vector<double>& values);
};

}  // namespace fluvia::cfd
