#include "ode/input/recognise_rates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace fluvia::ode {
namespace {

using formats::TomlValue;

class RateFinder {
 public:
  RateFinder(formats::Equations& text, const TomlValue& root, const Sweep& sweep,
             const std::set<std::string>& used, std::vector<std::string>& notes)
      : text_(text), root_(root), sweep_(sweep), used_(used), notes_(notes) {}

  /// `dx` is a rate if `x` has an initial value, or is used and has no other meaning. So `delta` is none.
  void recognise() {
    std::vector<Equation> others;
    std::set<std::string> defined;
    for (const Equation& line : text_.definitions) defined.insert(line.name);
    for (const Equation& line : text_.definitions) {
      const std::string state = line.name.substr(1);
      const bool free = state != "t" && !is_given(state) && !defined.contains(state);
      const bool has_start =
          initial_lines_.has(state) || (is_swept(state) && !parameter_lines_.has(state) &&
                                        line.name.starts_with('d') && is_rate_of_swept(line));
      if (line.name.starts_with('d') && (has_start || (free && used_.contains(state)))) {
        text_.rates.push_back({state, line.formula, line.where});
        continue;
      }
      others.push_back(line);
      if (!line.name.starts_with('d') || state.empty() || state == "t" || used_.contains(line.name)) continue;
      if (parameter_lines_.has(state)) {
        throw InputError(
            line.where,
            fmt::format("{} is a rate, so {} belongs in [initial], not in [parameters]", line.name, state));
      }
      notes_.push_back(fmt::format("{}: {} is taken for an observable, since [initial] has no \"{}\"",
                                   line.where.text(), line.name, state));
    }
    text_.definitions = std::move(others);
    std::ranges::stable_sort(text_.rates, {}, [](const Equation& line) { return line.where.line; });
  }

 private:
  bool is_swept(const std::string& name) const { return sweep_.place_of(name).has_value(); }
  bool is_given(const std::string& name) const {
    return is_swept(name) || parameter_lines_.has(name) || root_["drivers"][name].exists();
  }

  /// The names that the lines which could be rates use, or an event's condition, directly or by a definition.
  /// A line's use of its own name does not count.
  std::set<std::string> driving_names() const {
    std::set<std::string> reached;
    std::vector<std::string> pending;
    const auto reach = [&](const Equation& line) {
      for (const std::string& name : names_in(line.formula, line.where)) {
        if (name != line.name && reached.insert(name).second) pending.push_back(name);
      }
    };
    std::ranges::for_each(text_.rates, reach);
    std::ranges::for_each(text_.constraints, reach);
    for (const formats::Function& function : text_.functions) reach(function.body);
    for (const Equation& line : text_.definitions) {
      const std::string state = line.name.substr(1);
      if (line.name.starts_with('d') && (is_swept(state) || initial_lines_.has(state))) reach(line);
    }
    for (const TomlValue& event : root_["events"].items())
      reach({"", event["when"].text(""), event["when"].location()});
    const EquationIndex definition_lines(text_.definitions);
    while (!pending.empty()) {
      const Equation* line = definition_lines.find(pending.back());
      pending.pop_back();
      if (line != nullptr) reach(*line);
    }
    return reached;
  }

  /// Decides on a line `dT = ...` whose `T` is only swept, and so could be a state or a parameter. A rate is
  /// there for its own sake, whereas a difference such as `T - 20` is there to be used.
  bool is_rate_of_swept(const Equation& line) {
    if (!driving_) driving_ = driving_names();
    if (!driving_->contains(line.name)) return true;
    const std::string name = line.name.substr(1);
    const std::string remedy =
        fmt::format("for a rate, write {}' or give {} a value in [initial]", name, name);
    if (!is_difference(line, name)) {
      throw InputError(line.where,
                       fmt::format("{} may be the rate of the swept {}, or a quantity of its own; {}, "
                                   "and otherwise give it one in [parameters]",
                                   line.name, name, remedy));
    }
    notes_.push_back(fmt::format("{}: {} is taken for a difference, and {} for a parameter; {}",
                                 line.where.text(), line.name, name, remedy));
    return false;
  }

  formats::Equations& text_;
  const TomlValue& root_;
  const Sweep& sweep_;
  const std::set<std::string>& used_;
  std::vector<std::string>& notes_;
  std::vector<Equation> parameters_ = equations_in(root_["parameters"]);
  std::vector<Equation> initial_ = equations_in(root_["initial"]);
  EquationIndex parameter_lines_{parameters_};
  EquationIndex initial_lines_{initial_};
  std::optional<std::set<std::string>> driving_;
};

}  // namespace

void recognise_rates(formats::Equations& text, const TomlValue& root, const Sweep& sweep,
                     const std::set<std::string>& used, std::vector<std::string>& notes) {
  RateFinder(text, root, sweep, used, notes).recognise();
}

}  // namespace fluvia::ode
