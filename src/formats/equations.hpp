#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::formats {

/// `name = formula`, in the formula language. `where` is the start of the formula.
struct Equation {
  std::string name;
  std::string formula;
  Location where;
};

/// A system of differential equations, as text.
struct Equations {
  std::vector<Equation> rates;  ///< By the name of their state.
  std::vector<Equation> initial_values;
  std::vector<Equation> definitions;
  std::vector<std::filesystem::path> files;
};

/// Reads a file of `name = formula` lines. `dx/dt` and `x'` give rates. A plain `dx` is among the
/// definitions, since only the caller knows whether `x` is a state.
Equations read_equations(const std::filesystem::path& path);
/// The same from a text, which errors call by `name`.
Equations parse_equations(const std::string& text, const std::string& name);

}  // namespace fluvia::formats
