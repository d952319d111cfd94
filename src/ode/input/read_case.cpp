#include "ode/input/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "ode/input/named_values.hpp"
#include "ode/input/read_model.hpp"
#include "ode/input/read_outputs.hpp"

namespace fluvia::ode {
namespace {

using formats::TomlValue;

/// The enumerator whose place in `names` the value has. The first is the default.
template <class Enum>
Enum read_enum(const TomlValue& value, const std::vector<std::string>& names) {
  return static_cast<Enum>(std::ranges::find(names, value.choice(names, names[0])) - names.begin());
}

std::vector<double> read_atol(const TomlValue& value, const Dynamics& model, double fallback) {
  std::vector<double> atol(model.states.size(), value.is_table() ? fallback : value.positive(fallback));
  if (!value.is_table()) return atol;
  std::vector<std::string> names;
  std::map<std::string, std::size_t> places;
  for (const State& state : model.states) {
    places[state.name] = names.size();
    names.push_back(state.name);
  }
  for (const auto& [name, entry] : named_values(value)) {
    if (!places.contains(name)) entry.fail("is no state" + suggestion(name, names));
    atol[places[name]] = entry.positive();
  }
  return atol;
}

void read_tolerances(const TomlValue& section, Case& result) {
  const bool single = result.precision == device::Precision::single;
  Stepping& stepping = result.stepping;
  stepping.rtol = section["rtol"].non_negative(single ? 1e-5 : 1e-6);
  if (stepping.rtol >= 1) section["rtol"].fail("must be below 1");
  if (const double finest = single ? 1e-6 : 1e-14; stepping.rtol < finest) {
    result.notes.push_back(fmt::format("rtol is raised from {} to {}, the finest that {} precision can meet",
                                       stepping.rtol, finest, single ? "single" : "double"));
    stepping.rtol = finest;
  }
  stepping.atol = read_atol(section["atol"], result.model, single ? 1e-7 : 1e-9);
  stepping.least_atol = read_atol(section["atol"], result.model, single ? 1e-30 : 1e-100);
  // The error norm squares the inverse of a tolerance.
  if (const double finest = single ? 1e-15 : 1e-100; std::ranges::min(stepping.atol) < finest) {
    result.notes.push_back(
        fmt::format("atol is raised to {}, the finest that this precision allows", finest));
    for (std::size_t i = 0; i < stepping.atol.size(); ++i) {
      if (stepping.atol[i] < finest) stepping.atol[i] = stepping.least_atol[i] = finest;
    }
  }
}

void read_method(const TomlValue& section, Stepping& stepping) {
  std::vector<std::string> names = method_names();
  names.insert(names.begin(), "auto");
  const std::string name = section["method"].choice(names, "auto");
  if (section["controller"]) {
    stepping.controller =
        read_enum<Controller>(section["controller"], {"fixed", "i", "pi", "pid", "gustafsson"});
  } else if (section["step"]) {
    stepping.controller = Controller::fixed;
  }
  const bool fixed = stepping.controller == Controller::fixed;
  if (!fixed && section["step"]) section["step"].fail("is for fixed steps; a controller takes first_step");
  if (name != "auto") {
    stepping.method = &find_method(name);
    if (!fixed && stepping.method->error_order == 0) {
      section["method"].fail(fmt::format("is {}, which has no error estimate; give solver.step", name));
    }
  } else if (fixed) {
    stepping.method = &find_method("radau5");
  } else {
    stepping.method = &find_method(stepping.rtol < 1e-7 ? "vern7" : "tsit5");
    stepping.stiff_method = &find_method("rodas5p");
  }
  stepping.linear_solver = read_enum<LinearSolver>(section["linear_solver"], {"auto", "direct", "krylov"});
}

void read_step_limits(const TomlValue& section, Case& result) {
  Stepping& stepping = result.stepping;
  const bool single = result.precision == device::Precision::single;
  const double span = result.end - result.start;
  const double most_steps = single ? 1 << 24 : 1e15;
  double max_steps = 1e7;
  if (stepping.controller == Controller::fixed) {
    for (const char* key : {"first_step", "max_step"}) {
      if (section[key]) section[key].fail("has no meaning with fixed steps");
    }
    stepping.first_step = section["step"].positive();
    const double steps = span / stepping.first_step;
    if (steps >= most_steps / 2)
      section["step"].fail(fmt::format("gives {:.3g} steps, too many for this precision", steps));
    max_steps = std::max(max_steps, 2 * std::ceil(steps));
  } else {
    stepping.first_step = section["first_step"].positive(0);
  }
  stepping.max_step = std::min(section["max_step"].positive(span), span);
  stepping.min_step = section["min_step"].positive(span * (single ? 1e-20 : 1e-40));
  if (stepping.min_step > stepping.max_step) section["min_step"].fail("is above the longest step");
  if (section["max_steps"])
    max_steps = static_cast<double>(section["max_steps"].integer(1, 1'000'000'000'000'000));
  stepping.max_steps = std::min(max_steps, most_steps);
}

void note_short_drivers(Case& result) {
  for (const Driver& driver : result.model.drivers) {
    if (driver.period > 0 || (driver.first_time <= result.start && driver.last_time >= result.end)) continue;
    result.notes.push_back(
        fmt::format("the driver {} is given from t = {} to {}, and keeps its end values outside", driver.name,
                    driver.first_time, driver.last_time));
  }
}

}  // namespace

Case read_case(const CaseKeys& keys, const std::map<std::string, std::string>& overrides,
               std::optional<device::Precision> precision) {
  const TomlValue root = formats::read_toml_case(keys, overrides);
  root.allow_only({"model", "parameters", "initial", "sweep", "drivers", "events", "time", "solver", "output",
                   "summaries"});
  Case result;
  result.keys = root.flattened();
  if (!keys.file.empty()) result.files = {keys.file};
  const TomlValue solver =
      root["solver"].allow_only({"method", "rtol", "atol", "controller", "step", "first_step", "min_step",
                                 "max_step", "max_steps", "linear_solver", "precision", "chunk"});
  const bool asks_single = solver["precision"].choice({"double", "single"}, "double") == "single";
  result.precision = precision.value_or(asks_single ? device::Precision::single : device::Precision::double_);
  const bool single = result.precision == device::Precision::single;
  result.model.epsilon =
      single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  expr::Scope scope = read_model(root, result);

  const TomlValue time = root["time"].allow_only({"start", "end", "settle", "unit", "date"});
  result.start = time["start"].number(0);
  result.end = time["end"].number();
  if (result.end <= result.start) time["end"].fail(fmt::format("must lie after the start, {}", result.start));
  const double first_sample = result.start + time["settle"].non_negative(0);
  if (first_sample >= result.end) time["settle"].fail("must be shorter than the run");
  note_short_drivers(result);
  if (single && std::abs(result.start) > 100 * (result.end - result.start)) {
    time["start"].fail("is too far from 0 for single precision to resolve the run; shift it, or use double");
  }
  read_tolerances(solver, result);
  read_method(solver, result.stepping);
  read_step_limits(solver, result);
  result.chunk_runs = static_cast<int>(solver["chunk"].integer(1, 1 << 24, 0));
  result.outputs = read_outputs(root, result.model, scope, first_sample, result.end);
  return result;
}

}  // namespace fluvia::ode
