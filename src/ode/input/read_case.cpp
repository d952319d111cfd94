#include "ode/input/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "ode/input/check_noise.hpp"
#include "ode/input/named_values.hpp"
#include "ode/input/read_inference.hpp"
#include "ode/input/read_model.hpp"
#include "ode/input/read_outputs.hpp"
#include "ode/input/sensitivities.hpp"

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
  // The rounding of a constraint's terms sets how well its unknown is known near 0.
  for (const int i : result.model.pivot_order) stepping.least_atol[i] = stepping.atol[i];
  // The error norm squares the inverse of a tolerance.
  if (const double finest = single ? 1e-15 : 1e-100; std::ranges::min(stepping.atol) < finest) {
    result.notes.push_back(
        fmt::format("atol is raised to {}, the finest that this precision allows", finest));
    for (std::size_t i = 0; i < stepping.atol.size(); ++i) {
      if (stepping.atol[i] < finest) stepping.atol[i] = stepping.least_atol[i] = finest;
    }
  }
}

/// The only methods that a kind of model can take, with its default first. It is empty if all will do.
std::vector<std::string> special_methods(const TomlValue& section, const Dynamics& model) {
  if (model.noise.count > 0 && !section["step"])
    section["step"].fail("is needed, since noise takes fixed steps");
  if (model.noise.count > 0) return {"euler"};
  if (!model.pivot_order.empty()) return {"rodas5p", "rodas4"};
  return {};
}

void read_method(const TomlValue& section, const Dynamics& model, Stepping& stepping) {
  std::vector<std::string> names = method_names();
  names.insert(names.begin(), "auto");
  std::string name = section["method"].choice(names, "auto");
  if (const std::vector<std::string> able = special_methods(section, model); !able.empty()) {
    if (name == "auto") name = able[0];
    if (std::ranges::count(able, name) == 0)
      section["method"].fail(fmt::format("must be {} for a model with {}", join(able, " or "),
                                         model.noise.count > 0 ? "noise" : "constraints"));
  }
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
  if (model.pivot_order.empty()) return;
  if (stepping.linear_solver == LinearSolver::krylov)
    section["linear_solver"].fail("must be direct for a model with constraints");
  stepping.linear_solver = LinearSolver::direct;
}

void read_step_limits(const TomlValue& section, Case& result) {
  Stepping& stepping = result.stepping;
  const bool single = result.precision == device::Precision::single;
  const double span = result.end - result.start;
  double most_steps = single ? 1 << 24 : 1e15;
  if (!single && result.model.noise.count > 0) most_steps = std::numeric_limits<int>::max();
  // A search tries wild values, and one endless run would hold up all the others.
  const bool explores = !result.inference.data.empty() && stepping.max_cycles == 0;
  double max_steps = explores ? 1e5 : 1e7;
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

/// `time.end` may name a swept value. An event then ends each run, and this returns the latest end.
double read_own_ends(const TomlValue& key, Case& result) {
  Dynamics& model = result.model;
  const std::optional<int> place = model.sweep.place_of(key.text());
  if (!place)
    key.fail("must be a number, or name a swept value" + suggestion(key.text(), model.sweep.names()));
  const auto [axis, column] = model.sweep.axis_of(*place);
  std::vector<double> ends = {axis->value(0, column), axis->value(axis->count - 1, column)};
  for (long long point = 0; !axis->values.empty() && point < axis->count; ++point)
    ends.push_back(axis->value(point, column));
  const auto [earliest, latest] = std::ranges::minmax(ends);
  if (earliest <= result.start)
    key.fail(fmt::format("is {} for a run, which is not after the start", earliest));
  std::string name = "end";
  while (std::ranges::count(model.events, name, &Event::name) > 0) name += "_";
  model.events.push_back({.name = name, .condition = model.input(*place) <= model.time(), .stops = true});
  return latest;
}

/// Reads the end of the runs, and the data of an inference, which may set it.
void read_end_and_data(const TomlValue& root, expr::Scope& scope, Case& result) {
  const TomlValue end = root["time"]["end"];
  const bool has_data = root["fit"] || root["abc"];
  result.end = HUGE_VAL;
  if (end || !has_data || root["pacing"])
    result.end = end.is_text() ? read_own_ends(end, result) : end.number();
  if (has_data) read_data(inference_section(root), scope, result.end, result);
  if (!end) {
    result.end = result.start;
    for (const auto& entry : result.inference.data)
      result.end = std::max(result.end, entry.second.times.back());
  }
  if (result.end <= result.start) end.fail(fmt::format("must lie after the start, {}", result.start));
}

void read_pacing(const TomlValue& section, Case& result) {
  if (!section) return;
  section.allow_only({"tolerance", "max_cycles"});
  result.stepping.max_cycles = static_cast<int>(section["max_cycles"].integer(1, 10'000'000, 5000));
  result.stepping.cycle_tolerance = section["tolerance"].positive(0);
  result.model.add_counter("cycles", 1);
}

void refuse_mixtures(const TomlValue& root) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> exclusions = {
      {"fit", {"output", "summaries", "sensitivities", "noise"}},
      {"abc", {"output", "summaries", "sensitivities"}},
      {"sobol", {"sensitivities", "noise"}},
      {"noise", {"pacing", "sensitivities"}}};
  for (const auto& [section, others] : exclusions) {
    for (const std::string& other : others) {
      if (root[section] && root[other])
        root[other].fail(fmt::format("cannot be in one case with [{}]", section));
    }
  }
  if (root["abc"] && root["noise"]["paths"])
    root["noise"]["paths"].fail("has no meaning under [abc], where each proposal has one path");
}

}  // namespace

Case read_case(const CaseKeys& keys, const std::map<std::string, std::string>& overrides,
               std::optional<device::Precision> precision) {
  const TomlValue root = formats::read_toml_case(keys, overrides);
  root.allow_only({"model", "parameters", "initial", "sweep", "drivers", "events", "time", "solver", "output",
                   "summaries", "doses", "clamps", "pacing", "noise", "sensitivities", "fit", "abc",
                   "sobol"});
  refuse_mixtures(root);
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
  const TomlValue time = root["time"].allow_only({"start", "end", "settle", "unit", "date"});
  result.start = time["start"].number(0);
  result.inference = read_inference(inference_section(root));
  expr::Scope scope = read_model(root, result);
  read_end_and_data(root, scope, result);
  read_pacing(root["pacing"], result);
  const double first_sample = result.start + time["settle"].non_negative(0);
  if (first_sample >= result.end) time["settle"].fail("must be shorter than the run");
  note_short_drivers(result);
  if (single && std::abs(result.start) > 100 * (result.end - result.start)) {
    time["start"].fail("is too far from 0 for single precision to resolve the run; shift it, or use double");
  }
  read_tolerances(solver, result);
  if (result.stepping.cycle_tolerance == 0) result.stepping.cycle_tolerance = 10 * result.stepping.rtol;
  read_method(solver, result.model, result.stepping);
  read_step_limits(solver, result);
  result.chunk_runs = static_cast<int>(solver["chunk"].integer(1, 1 << 24, 0));
  if (result.inference.data.empty())
    result.outputs = read_outputs(root, result.model, scope, first_sample, result.end);
  if (root["noise"]) check_noise(root["noise"], result);
  add_sensitivities(result, root[root["fit"] ? "fit" : "sensitivities"].location());
  return result;
}

}  // namespace fluvia::ode
