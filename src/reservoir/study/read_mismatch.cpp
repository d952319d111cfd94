#include "reservoir/study/read_mismatch.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "formats/csv_reader.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/model/mesh.hpp"
#include "reservoir/study/family.hpp"
#include "reservoir/study/observations.hpp"

namespace fluvia::reservoir {
namespace {

using formats::TomlValue;

/// At the end of each report step in which the well is open under history. A pressure of 0 is no observation.
std::vector<Measurement> observed_in_deck(const Case& model, const SummaryVector& vector) {
  const auto quantity =
      vector.mnemonic[0] == 'W' ? well_quantity(vector.mnemonic.substr(1) + "H") : std::nullopt;
  std::vector<Measurement> measurements;
  if (!quantity) return measurements;
  for_each_report_step(model, [&](int step, const FieldState& field) {
    const Well* well = field.wells[model.schedule.well_numbers.at(vector.name)].get();
    if (well == nullptr || !well->history || well->status != WellStatus::open) return;
    WellResult result;
    (well->producer ? result.observed_produced : result.observed_injected).rate.surface =
        well->observed_rates;
    const double value = quantity->value(result, *well) / vector.unit.size;
    if (!vector.mnemonic.ends_with("PT") && !vector.mnemonic.ends_with("IT") &&
        (value > 0 || quantity->measure != Measure::pressure))
      measurements.push_back({model.schedule.report_times[step] / units::day, value});
  });
  return measurements;
}

std::vector<Series> read_vectors(const TomlValue& given, const Case& model,
                                 std::vector<std::filesystem::path>& files, std::vector<std::string>& notes) {
  std::optional<ObservedTable> table;
  if (given["observations"])
    table = read_observations(files.emplace_back(given["observations"].path()), model, notes);
  std::map<std::string, Series> by_label;
  for (const TomlValue& error : given["errors"].entries()) {
    bool found = false;
    for (const SummaryVector& vector : vectors_of(model, error, error.key())) {
      if (table && !table->contains(vector.label)) continue;
      Series series{.label = vector.label, .error = error.positive()};
      for (const Measurement& seen : table ? table->at(vector.label) : observed_in_deck(model, vector)) {
        series.days.push_back(seen.day);
        series.values.push_back(seen.value);
      }
      if (series.values.empty()) continue;
      by_label[vector.label] = std::move(series);
      found = true;
    }
    if (!found)
      error.fail(table ? "has no column of observations in the table"
                       : "is no rate, ratio or pressure that WCONHIST or WCONINJH observes");
  }
  std::vector<std::string> unused;
  for (const auto& column : table.value_or(ObservedTable())) {
    if (!by_label.contains(column.first) && !column.second.empty()) unused.push_back(column.first);
  }
  if (!unused.empty())
    notes.push_back("objective.errors leaves these observations out of the match: " + join(unused, ", "));
  std::vector<Series> all;
  for (auto& entry : by_label) all.push_back(std::move(entry.second));
  return all;
}

/// A day after the start, or a date.
double read_day(const TomlValue& given, const Case& model) {
  const double day = given.is_number() ? given.number()
                                       : (given.time_stamp() - static_cast<double>(model.start)) / units::day;
  if (day < model.schedule.begin / units::day || day > model.schedule.end() / units::day * (1 + 1e-12))
    given.fail(fmt::format("must lie within the schedule's {:.8g} days", model.schedule.end() / units::day));
  return day;
}

/// The cell of a well's connection that holds a depth, or -1.
int cell_at_depth(const Case& model, int well, double depth) {
  const Grid& grid = model.grid;
  int nearest = -1;
  for (const int cell : model.capacity.wells[well].cells) {
    if (depth < grid.top[cell] || depth > grid.bottom[cell]) continue;
    if (nearest < 0 || std::abs(grid.depth[cell] - depth) < std::abs(grid.depth[nearest] - depth))
      nearest = cell;
  }
  return nearest;
}

/// Pressures along a well, each of which observes the cell that holds its depth.
void read_formation_test(const TomlValue& given, const Case& model, std::vector<Series>& all) {
  given.allow_only({"well", "day", "depths", "pressures", "error"});
  const std::string name = given["well"].text();
  const auto well = model.schedule.well_numbers.find(name);
  if (well == model.schedule.well_numbers.end())
    given["well"].fail("is no well of the deck" + suggestion(name, model.schedule.well_names));
  const double day = read_day(given["day"], model);
  if (day * units::day <= model.schedule.begin)
    given["day"].fail("must lie after the start, since no step ends there");
  const std::vector<double> depths = given["depths"].numbers();
  const std::vector<double> pressures = given["pressures"].numbers();
  if (pressures.size() != depths.size() || depths.empty())
    given["pressures"].fail("must give a value for each depth");
  for (std::size_t k = 0; k < depths.size(); ++k) {
    const int cell = cell_at_depth(model, well->second, depths[k] * model.reporting.units.length);
    if (cell < 0)
      given["depths"].fail(fmt::format("has {}, where well {} connects no cell", depths[k], name));
    if (model.grid.cells_at(model.grid.cartesian_index[cell]).size() > 1)
      given["depths"].fail("lies in a local grid, where no formation test can be matched");
    all.push_back({.label = "BPR:" + position_label(model, cell),
                   .days = {day},
                   .values = {pressures[k]},
                   .error = given["error"].positive()});
  }
}

Series read_map(const TomlValue& given, const Case& model, std::vector<std::filesystem::path>& files) {
  given.allow_only({"field", "day", "since", "file", "error"});
  const std::string field = to_upper(given["field"].text());
  const double day = read_day(given["day"], model);
  Series series{.label = fmt::format("{}@{}", field, day), .days = {day}, .error = given["error"].positive()};
  if (given["since"]) {
    const double since = read_day(given["since"], model);
    if (since >= day) given["since"].fail("must come before the day");
    series.baseline = fmt::format("{}@{}", field, since);
  }
  try {
    watched_maps(model, {series.label});
  } catch (const InputError& error) {
    throw InputError(given["field"].location(), error.what());
  }
  const formats::CsvTable table(files.emplace_back(given["file"].path()));
  const std::array columns{table.column("I"), table.column("J"), table.column("K")};
  const int values = table.column(field);
  for (int row = 0; row < table.rows(); ++row) {
    if (is_gap(table.text(row, values)) || is_missing(table.number(row, values))) continue;
    std::array<int, 3> at{};
    for (int axis = 0; axis < 3; ++axis) {
      const double number = table.number(row, columns[axis]);
      if (number < 1 || number > model.grid.dimensions[axis] || number != std::floor(number))
        throw InputError(table.location(row), fmt::format("{} must be a whole number from 1 to {}",
                                                          "IJK"[axis], model.grid.dimensions[axis]));
      at[axis] = static_cast<int>(number) - 1;
    }
    const std::vector<int> cells =
        model.grid.cells_at(Lattice{model.grid.dimensions}.index(at[0], at[1], at[2]));
    if (cells.size() != 1)
      throw InputError(table.location(row), "this cell is inactive, or a local grid has taken its place");
    series.cells.push_back(cells.front());
    series.values.push_back(table.number(row, values));
  }
  if (series.values.empty()) throw InputError(table.header_location(), "the map has no values");
  return series;
}

}  // namespace

std::vector<SummaryVector> vectors_of(const Case& model, const TomlValue& given, const std::string& label) {
  try {
    if (is_map_label(label)) throw InputError("a map is matched through [[objective.maps]]");
    return watched_vectors(model, {label}).vectors();
  } catch (const InputError& error) {
    throw InputError(given.location(), error.what());
  }
}

Mismatch read_mismatch(const TomlValue& given, const Case& model, std::vector<std::filesystem::path>& files,
                       std::vector<std::string>& notes) {
  given.allow_only({"kind", "goal", "observations", "errors", "rft", "maps"});
  std::vector<Series> all = read_vectors(given, model, files, notes);
  for (const TomlValue& test : given["rft"].items()) read_formation_test(test, model, all);
  for (const TomlValue& map : given["maps"].items()) all.push_back(read_map(map, model, files));
  if (all.empty()) given["errors"].fail("must give the error of an observed vector, such as WBHP = 1");
  return Mismatch(std::move(all));
}

}  // namespace fluvia::reservoir
