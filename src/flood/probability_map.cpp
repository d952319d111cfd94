#include <fmt/core.h>

#include <algorithm>

#include "flood/output/maps.hpp"
#include "flood/output/tables.hpp"
#include "flood/study.hpp"

namespace fluvia::flood {
namespace {

/// One storm, with one breach or none.
struct Scenario {
  std::string storm;
  std::string breach;
  double probability = 0;  ///< That this is the worst event of a year.
  double scale = 1;
  KeyValue::Section changes;
  Location where;
};

/// That of the storm or a worse one, in a year.
double exceedance(const TomlValue& storm) {
  const TomlValue given = one_of(storm, {"return_period", "probability"}, "likelihood");
  const double probability = given.key() == "probability" ? given.positive() : 1 / given.positive();
  if (probability > 1)
    given.fail(given.key() == "probability" ? "must be at most 1" : "must be at least 1 year");
  return probability;
}

void add_changes(const TomlValue& table, const std::string& prefix, KeyValue::Section& changes) {
  for (const TomlValue& entry : table.entries()) {
    if (entry.is_table()) {
      add_changes(entry, prefix + entry.key() + ".", changes);
    } else {
      changes.emplace_back(prefix + entry.key(), key_value(entry));
    }
  }
}

/// Splits a storm among the breaches, of which one at most opens. `place` is the storm's in its file.
void add_breaches(Scenario intact, const TomlValue& root, std::size_t place, std::vector<Scenario>& all) {
  const std::vector<TomlValue> breaches = root["breach"].items();
  double unbroken = 1;
  for (std::size_t k = 0; k < breaches.size(); ++k) {
    const TomlValue given = breaches[k]["probability"];
    const std::vector<double> chances = given.numbers();
    if (given.is_list() && chances.size() != root["storm"].items().size())
      given.fail("must be a number, or one for each storm");
    const double chance = chances[given.is_list() ? place : 0];
    unbroken -= chance;
    if (chance < 0 || unbroken < -1e-12)
      given.fail("must not be negative, and those of all breaches in a storm must add up to 1 at most");
    KeyValue::Section keys;
    add_changes(breaches[k], "", keys);
    std::erase_if(keys, [](const auto& key) { return key.first == "probability"; });
    Scenario broken = intact;
    broken.breach = breaches[k]["name"].text(fmt::format("breach {}", k + 1));
    broken.probability *= chance;
    broken.changes.emplace_back("breach", KeyValue::List{keys});
    broken.where = breaches[k].location();
    if (chance > 0) all.push_back(std::move(broken));
  }
  intact.probability *= unbroken;
  if (!breaches.empty()) intact.changes.emplace_back("breach", KeyValue::List{});
  if (unbroken > 1e-12) all.push_back(std::move(intact));
}

/// A storm stands for all from its own size up to that of the next rarer one.
std::vector<Scenario> read_scenarios(const TomlValue& root) {
  const std::vector<TomlValue> storms = root["storm"].items();
  if (storms.empty()) throw InputError(root.location(), "a study needs a [[storm]] or [calibrate]");
  std::vector<Scenario> all;
  for (std::size_t k = 0; k < storms.size(); ++k) {
    const TomlValue& storm = storms[k];
    storm.allow_only({"name", "return_period", "probability", "scale", "set"});
    double rarer = 0;
    int alike = 0;
    for (const TomlValue& other : storms) {
      if (exceedance(other) < exceedance(storm)) rarer = std::max(rarer, exceedance(other));
      alike += exceedance(other) == exceedance(storm);
    }
    Scenario scenario{.storm = storm["name"].text(fmt::format("storm {}", k + 1)),
                      .probability = (exceedance(storm) - rarer) / alike,
                      .scale = storm["scale"].non_negative(1),
                      .where = storm.location()};
    add_changes(storm["set"], "", scenario.changes);
    add_breaches(std::move(scenario), root, k, all);
  }
  return all;
}

Case case_of(const Scenario& scenario, Study& study) {
  Case model;
  try {
    model = study.read(scenario.changes);
  } catch (const InputError& error) {
    throw InputError(scenario.where, error.what());
  }
  model.rain.rate = model.rain.rate.scaled(scenario.scale);
  for (Inflow& inflow : model.inflows) inflow.discharge = inflow.discharge.scaled(scenario.scale);
  for (Boundary& boundary : model.boundaries) {
    if (boundary.kind == BoundaryKind::discharge) boundary.value = boundary.value.scaled(scenario.scale);
  }
  return model;
}

/// What the runs so far have found. Only the root has the maps.
struct Tallied {
  std::vector<double> probability;  ///< By cell of the ground.
  std::vector<double> max_depth;
  std::vector<double> areas;  ///< By run.
  std::vector<double> errors;

  void add(const Case& model, const Solver& solver, double weight, double threshold) {
    const std::vector<double> depth = peak_depths(model, solver);
    probability.resize(depth.size());
    max_depth.resize(depth.size());
    double area = 0;
    for (int cell = 0; cell < std::ssize(depth); ++cell) {
      max_depth[cell] = std::max(depth[cell], max_depth[cell]);
      if (std::isnan(depth[cell])) probability[cell] = NAN;
      if (!(depth[cell] > threshold)) continue;
      probability[cell] += weight;
      area += model.ground().area(cell);
    }
    areas.push_back(area);
    errors.push_back(closures_of(model, solver)[Balances::water].relative_error());
  }
};

void write_results(Case& model, const std::vector<Scenario>& scenarios, const Tallied& found,
                   run::Session& session) {
  model.output.geotiff = true;
  model.output.vtk = !model.terrain.grid;
  MapWriter(model, session.folder(), 0, session.destination().exact_fields)
      .write_maxima([&](const MapVisit& visit) {
        visit("probability", found.probability);
        visit("max_depth", found.max_depth);
      });
  run::TableWriter table = session.destination().whole_table(
      "runs.csv", {"storm", "breach", "probability", "flooded_area", "balance_error"});
  for (std::size_t k = 0; k < scenarios.size(); ++k) {
    table.text(scenarios[k].storm).text(scenarios[k].breach.empty() ? "none" : scenarios[k].breach);
    table.number(scenarios[k].probability).number(found.areas[k]).number(found.errors[k]).end_row();
  }
  table.flush();
}

}  // namespace

void map_probability(Study& study) {
  const TomlValue root = study.root().allow_only({"case", "storm", "breach", "flooded_depth"});
  const std::vector<Scenario> scenarios = read_scenarios(root);
  Case plain = study.read();
  const double threshold = root["flooded_depth"].non_negative(plain.output.arrival_depth);
  for (const Scenario& scenario : scenarios) {
    const Case model = case_of(scenario, study);
    if (model.ground().grid != plain.ground().grid || model.ground().cells() != plain.ground().cells())
      throw InputError(scenario.where,
                       "this storm has other cells than the case, so their maps cannot be added");
  }
  run::Session& session = study.session();
  Tallied found;
  session.state().add("probability", found.probability);
  session.state().add("max_depth", found.max_depth);
  session.state().add("areas", found.areas);
  session.state().add("errors", found.errors);
  if (!study.start({"probability.tif", "max_depth.tif", "runs.csv"})) return;
  const auto runs = static_cast<double>(scenarios.size());
  while (found.areas.size() < scenarios.size()) {
    const Scenario& scenario = scenarios[found.areas.size()];
    const auto done = static_cast<double>(found.areas.size());
    const Case model = case_of(scenario, study);
    const std::string label =
        scenario.breach.empty() ? scenario.storm : scenario.storm + " with " + scenario.breach;
    const auto add = [&](const Solver& solver) { found.add(model, solver, scenario.probability, threshold); };
    if (!study.run(model, label, done / runs, (done + 1) / runs, {}, add)) return;
    session.print(fmt::format("{}: {:.6g} m2 flooded", label, found.areas.back()));
  }
  if (const auto& grid = plain.ground().grid) {
    session.set_count("cells_i", grid->columns);
    session.set_count("cells_j", grid->rows);
  }
  session.set_count("scenarios", std::ssize(scenarios));
  session.set_figure("water_balance_error",
                     std::ranges::max(found.errors, {}, [](double error) { return std::abs(error); }));
  session.ranks().on_root([&] { write_results(plain, scenarios, found, session); });
}

}  // namespace fluvia::flood
