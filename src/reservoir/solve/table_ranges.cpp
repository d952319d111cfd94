#include "reservoir/solve/table_ranges.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fluvia/error.hpp"
#include "reservoir/discretise/fluids/correlations.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

std::string name_of_cell(const Case& model, int cell) {
  return "cell " + model.grid.name_of(model.grid.addresses()[cell]);
}

TableRanges::TableRanges(const Case& model, const Cells& cells, run::StateSet& state)
    : model_(model), cells_(cells) {
  constexpr const char* extended = "it is extrapolated";
  constexpr const char* held = "its last values hold";
  for (const PvtRegion& region : model.properties.pvt) {
    include({"PVDO", false, extended}, region.dead_oil.x);
    include({"PVDG", false, extended}, region.dry_gas.x);
    for (const PvtBranch& branch : region.live_oil) include({"PVTO", false, extended}, branch.rows.x);
    for (const PvtBranch& branch : region.wet_gas) include({"PVTG", false, extended}, {branch.key});
  }
  for (const RockRegion& region : model.properties.rock)
    include({"ROCKTAB", false, held}, region.pore_volume_multiplier.x);
  for (const ThermalRegion& region : model.thermal ? model.thermal->regions : std::vector<ThermalRegion>()) {
    include({"WATVISCT", true, held}, region.fluids[water].viscosity.x);
    include({"OILVISCT", true, held}, region.fluids[oil].viscosity.x);
  }
  if (model.has_built_in_brine()) {
    const char* const table = model.storage ? "the table of brine and gas" : "the table of water";
    include({table, false, extended}, {StorageTables::least_pressure, 1500e5});
    if (model.thermal) include({table, true, extended}, {273.15, 573.15});
  }
  if (model.storage) {
    if (!model.storage->hydrogen && cells.features().dissolved_gas)
      include({"the fit of CO2's solubility", false, extended}, {0, 600e5});
    hottest_at_start_ = std::ranges::max(model.initial.temperature);
  }
  state.add_later("tables_left", noted_, {});
}

void TableRanges::include(const Range& kind, const std::vector<double>& rows) {
  if (rows.empty()) return;
  auto range = std::ranges::find_if(ranges_, [&](const Range& known) {
    return known.table == kind.table && known.of_temperature == kind.of_temperature;
  });
  if (range == ranges_.end()) range = ranges_.insert(range, kind);
  range->low = std::min(range->low, rows.front());
  range->high = std::max(range->high, rows.back());
}

std::string TableRanges::text_of(double value, bool is_temperature) const {
  const units::System& unit = model_.reporting.units;
  if (is_temperature && unit.is_field()) return fmt::format("{:.4g} °F", 1.8 * (value - 273.15) + 32);
  if (is_temperature) return fmt::format("{:.4g} °C", value - 273.15);
  const char* const of_metric_or_lab = unit.name == "LAB" ? "atm" : "bar";
  return fmt::format("{:.5g} {}", value / unit.pressure, unit.is_field() ? "psi" : of_metric_or_lab);
}

std::string TableRanges::text_of(const Range& range) const {
  return fmt::format("{} ({} to {})", range.table, text_of(range.low, range.of_temperature),
                     text_of(range.high, range.of_temperature));
}

std::string TableRanges::describe_pressure(double pressure) const {
  std::string text = "at " + text_of(pressure, false);
  for (const Range& range : ranges_) {
    if (!range.of_temperature && (pressure < range.low || pressure > range.high))
      text += ", outside " + text_of(range);
  }
  return text;
}

std::vector<double> TableRanges::values(bool temperatures) const {
  if (temperatures && !model_.thermal) return model_.initial.temperature;
  return cells_.sample(SampleProperty::unknown, temperatures ? cells_.features().energy_component() : 0);
}

std::vector<std::string> TableRanges::check(const CellChange& change) {
  if (model_.storage || (model_.thermal && model_.phases[water])) require_liquid_brine(change);
  std::vector<std::string> notes;
  for (int k = 0; k < std::ssize(ranges_); ++k) {
    const Range& range = ranges_[k];
    const int first = range.of_temperature ? 2 : 0;
    const double margin = 1e-3 * (range.high - range.low);
    const bool above = change.extremes[first] > range.high + margin;
    const bool below = -change.extremes[first + 1] < range.low - margin;
    if (!(above || below) || std::ranges::count(noted_, k) > 0) continue;
    noted_.push_back(k);
    const std::vector<double> all = values(range.of_temperature);
    std::string note;
    if (cells_.ranks().root()) {
      const auto furthest = above ? std::ranges::max_element(all) : std::ranges::min_element(all);
      note = fmt::format("{}, at {}, has left {}; beyond that {}",
                         name_of_cell(model_, static_cast<int>(furthest - all.begin())),
                         text_of(*furthest, range.of_temperature), text_of(range), range.beyond);
    }
    std::vector<char> letters(note.begin(), note.end());
    cells_.ranks().broadcast(letters);
    notes.emplace_back(letters.begin(), letters.end());
  }
  return notes;
}

void TableRanges::require_liquid_brine(const CellChange& change) const {
  constexpr double moles_of_water = 55.508;
  const double salt_factor = moles_of_water / (moles_of_water + 2 * model_.molality);
  const auto boiling = [&](double kelvin) {
    return salt_factor * water_vapour_pressure(std::min(kelvin, 647.0));
  };
  if (-change.extremes[1] >= boiling(model_.thermal ? change.extremes[2] : hottest_at_start_)) return;
  const std::vector<double> pressures = values(false);
  const std::vector<double> temperatures = values(true);
  std::string problem;
  for (int cell = 0; cells_.ranks().root() && problem.empty() && cell < std::ssize(pressures); ++cell) {
    if (pressures[cell] >= boiling(temperatures[cell])) continue;
    problem = fmt::format(
        "{} is at {} and {}, where {} boils below {}; steam is not modelled, so keep the pressure above "
        "that",
        name_of_cell(model_, cell), text_of(pressures[cell], false), text_of(temperatures[cell], true),
        model_.storage ? "brine" : "water", text_of(boiling(temperatures[cell]), false));
  }
  if (cells_.ranks().any(!problem.empty())) throw Error(problem);
}

}  // namespace fluvia::reservoir
