#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/equations.hpp"
#include "formats/toml_case.hpp"

// A model's lines as text, before they have a meaning.

namespace fluvia::ode {

using formats::Equation;

/// The names that a formula reads, less the functions that it calls.
std::set<std::string> names_in(const std::string& formula, const Location& where);
/// The same for a function's body, less its arguments.
std::set<std::string> names_in(const formats::Function& function);

/// Whether `name` stands alone on one side of a subtraction in the line.
bool is_difference(const Equation& line, const std::string& name);

/// The entries of a table of names and formulas.
std::vector<Equation> equations_in(const formats::TomlValue& table);

/// Reads the file or the text that `[model]` names.
formats::Equations read_model_text(const formats::TomlValue& section);

/// The first of some equations with each name. They must not move while it is in use.
class EquationIndex {
 public:
  explicit EquationIndex(const std::vector<Equation>& equations) {
    for (const Equation& line : equations) lines_.emplace(line.name, &line);
  }

  bool has(const std::string& name) const { return lines_.contains(name); }
  const Equation* find(const std::string& name) const { return has(name) ? lines_.at(name) : nullptr; }

 private:
  std::unordered_map<std::string, const Equation*> lines_;
};

}  // namespace fluvia::ode
