#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/schedule/draft.hpp"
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

}  // namespace

void read_vfp_table(ScheduleDraft& draft, const Keyword& keyword) {
  const Record& head = keyword.record();
  const bool produces = keyword.name == "VFPPROD";
  const int unit_item = produces ? 8 : 5;
  const units::System unit = head.has(unit_item)
                                 ? std::array{units::metric, units::field,
                                              units::lab}[head.choice(unit_item, {"METRIC", "FIELD", "LAB"})]
                                 : draft.unit;
  head.accept(produces ? 6 : 4, {"THP"});
  head.accept(unit_item + 1, {"BHP"});

  auto table = std::make_shared<VfpTable>();
  table->datum_depth = head.number(2) * unit.length;
  table->flow_kind = static_cast<Control>(head.choice(3, {"WAT", "OIL", "GAS", "LIQ"}));
  table->flow = read_axis(keyword, 0, table->flow_kind == gas_rate ? unit.gas_rate() : unit.liquid_rate());
  table->tubing_head_pressure = read_axis(keyword, 1, unit.pressure);
  table->water_ratio = table->gas_ratio = table->artificial_lift = {0};
  if (produces) {
    table->water_kind = static_cast<VfpTable::WaterRatio>(head.choice(4, {"WOR", "WCT", "WGR"}));
    table->gas_kind = static_cast<VfpTable::GasRatio>(head.choice(5, {"GOR", "GLR", "OGR"}));
    table->water_ratio = read_axis(
        keyword, 2, table->water_kind == VfpTable::WaterRatio::water_gas ? unit.oil_gas_ratio() : 1);
    table->gas_ratio = read_axis(
        keyword, 3,
        table->gas_kind == VfpTable::GasRatio::oil_gas ? unit.oil_gas_ratio() : unit.gas_oil_ratio());
    // The lift quantity stays in the deck's units, here and in the wells, so its kind does not matter.
    head.ignore({7});
    table->artificial_lift = read_axis(keyword, 4, 1);
  }
  read_body(keyword, produces ? 4 : 1, unit.pressure, *table);
  if (head.integer(1) < 1) head.fail("tables count from 1");
  (produces ? draft.period.production_tables : draft.period.injection_tables)[head.integer(1)] =
      std::move(table);
}

}  // namespace fluvia::reservoir
