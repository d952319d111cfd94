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

struct Function {
  Equation body;
  std::vector<std::string> arguments;
};

/// An event that comes with the model.
struct EventText {
  Equation condition;  ///< It has the event's name.
  std::vector<Equation> resets;
  bool fires_at_start = true;  ///< If its condition holds there.
  bool persists = true;  ///< Whether it still applies if another event at that time has undone its condition.
  bool reads_state_at_trigger = false;  ///< Rather than the one that other events at that time have left.
};

/// In a model from SBML, `x.rate` is the rate of the state `x`, and `x.at.start` the initial value of any
/// name. The model defines the latter except for `t` and the states, whose values a case may change.
inline constexpr const char* rate_suffix = ".rate";
inline constexpr const char* start_suffix = ".at.start";

/// A system of differential equations, as text.
struct Equations {
  enum class Origin { text, cellml, sbml };

  Origin origin = Origin::text;
  std::vector<Equation> rates;  ///< By the name of their state.
  std::vector<Equation> initial_values;
  std::vector<Equation> definitions;
  /// Formulas that must be 0. Their unknowns have an initial value and no rate.
  std::vector<Equation> constraints;
  std::vector<Function> functions;
  std::vector<EventText> events;
  std::string time_unit;  ///< For people; empty if the model names none.
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;
};

/// Such as "ms" for 0.001.
std::string time_unit_name(double seconds);

/// Reads a file of `name = formula`, `name(a, b) = formula` and `0 = formula` lines. `dx/dt` and `x'` give
/// rates. A plain `dx` is among the definitions, since only the caller knows whether `x` is a state.
Equations read_equations(const std::filesystem::path& path);
/// The same from a text, which errors call by `name`.
Equations parse_equations(const std::string& text, const std::string& name);

}  // namespace fluvia::formats
