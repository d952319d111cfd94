#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

std::vector<double> read_axis(const Keyword& keyword, std::size_t index, double unit) {
  if (index >= keyword.tables.size()) keyword.fail("ends before its axes do");
  const deck::Numbers& numbers = keyword.tables[index];
  const Table table = make_table(keyword.name, numbers.where(), table_numbers(keyword, numbers), {unit});
  table.require_monotone(0, 1, true);
  return table.columns[0];
}

/// Each record gives the positions on all axes but the flow's, then a pressure for each flow.
void read_body(const Keyword& keyword, std::size_t axis_count, double unit, VfpTable& table) {
  const std::array sizes{table.tubing_head_pressure.size(), table.water_ratio.size(), table.gas_ratio.size(),
                         table.artificial_lift.size()};
  const std::size_t flows = table.flow.size();
  std::map<std::size_t, std::vector<double>> rows;
  for (std::size_t at = axis_count + 1; at < keyword.tables.size(); ++at) {
    if (keyword.tables[at].empty()) continue;
    const auto fail = [&](const std::string& what) {
      throw InputError(keyword.tables[at].where(), keyword.name + ": " + what);
    };
    const std::vector<double> numbers = table_numbers(keyword, keyword.tables[at]);
    if (numbers.size() != axis_count + flows ||
        std::ranges::any_of(numbers, [](double x) { return std::isnan(x); })) {
      fail(fmt::format("a record needs {} positions and {} pressures", axis_count, flows));
    }
    std::size_t row = 0;
    for (std::size_t axis = axis_count; axis-- > 0;) {
      if (numbers[axis] < 1 || numbers[axis] > static_cast<double>(sizes[axis]))
        fail(fmt::format("item {} must be from 1 to {}", axis + 1, sizes[axis]));
      row = row * sizes[axis] + static_cast<std::size_t>(numbers[axis]) - 1;
    }
    rows[row].assign(numbers.end() - static_cast<std::ptrdiff_t>(flows), numbers.end());
  }
  const std::size_t needed = sizes[0] * sizes[1] * sizes[2] * sizes[3];
  if (rows.size() != needed)
    keyword.fail(fmt::format("has {} rows of pressures, but its axes need {}", rows.size(), needed));
  for (const auto& [row, pressures] : rows) {
    for (const double pressure : pressures) table.bottom_hole_pressure.push_back(pressure * unit);
  }
}

// The lift quantity stays in the deck's units, here and in the wells.
// clang-format off
const std::vector<Item> production_table_items{
    {"table"}, {"datum_depth"}, {"flow"}, {"water_ratio"}, {"gas_ratio"}, only_as("fixed_pressure", "THP"),
    {"lift_quantity"}, {"units"}, only_as("body", "BHP")};
const std::vector<Item> injection_table_items{
    {"table"}, {"datum_depth"}, {"flow"}, only_as("fixed_pressure", "THP"), {"units"}, only_as("body", "BHP")};
// clang-format on

void read_production_axes(const Keyword& keyword, const NamedRecord& head, const units::System& unit,
                          VfpTable& table) {
  using enum VfpTable::WaterRatio;
  using enum VfpTable::GasRatio;
  table.water_kind = head.choice<VfpTable::WaterRatio>(
      "water_ratio", {{"WOR", water_oil}, {"WCT", water_cut}, {"WGR", water_gas}});
  table.gas_kind =
      head.choice<VfpTable::GasRatio>("gas_ratio", {{"GOR", gas_oil}, {"GLR", gas_liquid}, {"OGR", oil_gas}});
  table.water_ratio = read_axis(keyword, 2, table.water_kind == water_gas ? unit.oil_gas_ratio() : 1);
  table.gas_ratio =
      read_axis(keyword, 3, table.gas_kind == oil_gas ? unit.oil_gas_ratio() : unit.gas_oil_ratio());
  table.artificial_lift = read_axis(keyword, 4, 1);
  table.lift_is_gas = head.word("lift_quantity", "GRAT") == "GRAT";
}

std::vector<DatedCommand> read_lift_table(const ReadContext& context) {
  const Keyword& keyword = context.keyword;
  const bool produces = keyword.name == "VFPPROD";
  const NamedRecord head(context.source, keyword.record(),
                         produces ? production_table_items : injection_table_items);
  const auto unit = head.choice<units::System>(
      "units", {{"METRIC", units::metric}, {"FIELD", units::field}, {"LAB", units::lab}},
      context.source.units);

  VfpTable table;
  table.datum_depth = head.number("datum_depth") * unit.length;
  table.flow_kind = head.choice<Control>(
      "flow", {{"WAT", water_rate}, {"OIL", oil_rate}, {"GAS", gas_rate}, {"LIQ", liquid_rate}});
  table.flow = read_axis(keyword, 0, unit_of(unit, table.flow_kind));
  table.tubing_head_pressure = read_axis(keyword, 1, unit.pressure);
  table.water_ratio = table.gas_ratio = table.artificial_lift = {0};
  if (produces) read_production_axes(keyword, head, unit, table);
  read_body(keyword, produces ? 4 : 1, unit.pressure, table);
  if (head.integer("table") < 1) head.record().fail("tables count from 1");
  return {located(DefineLiftTable{.for_producers = produces,
                                  .number = head.integer("table"),
                                  .table = std::make_shared<const VfpTable>(std::move(table))},
                  head.record())};
}

}  // namespace

CommandKeywords lift_table_keywords() {
  return {{.name = "VFPPROD", .shape = deck::Shape::headed, .read_whole = read_lift_table},
          {.name = "VFPINJ", .shape = deck::Shape::headed, .read_whole = read_lift_table}};
}

}  // namespace fluvia::reservoir
