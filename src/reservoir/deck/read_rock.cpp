#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

/// For each region, the multiplier along the pressure at each of its rises in water saturation. A region has
/// a record for each pressure, and then an empty one.
std::vector<std::vector<Curve>> read_wet_multipliers(const Keyword& keyword,
                                                     const std::vector<RockRegion>& rock, double pressure) {
  std::vector<std::vector<Curve>> all;
  auto next = keyword.tables.begin();
  for (const RockRegion& region : rock) {
    std::vector<double> numbers;
    std::vector<double> units(region.water_rises.size() + 1, 1);
    units[0] = pressure;
    if (next == keyword.tables.end())
      keyword.fail(fmt::format("needs a table for each of the {} regions of ROCKCOMP", rock.size()));
    const Location& where = next->where();
    for (; next != keyword.tables.end() && !next->empty(); ++next) {
      if (next->size() != std::ssize(units))
        throw InputError(
            next->where(),
            keyword.name + ": a record needs a pressure, and a multiplier for each value of ROCKWNOD");
      std::ranges::copy(next->expand(), std::back_inserter(numbers));
    }
    if (next != keyword.tables.end()) ++next;
    const Table table = make_table(keyword.name, where, numbers, units);
    table.require_monotone(0, 1, true);
    std::vector<Curve>& curves = all.emplace_back();
    for (int column = 1; column < std::ssize(units); ++column) {
      table.require_range(column, 1e-30, 1e30);
      curves.push_back(table.curve(column));
    }
  }
  return all;
}

std::array<Curve, 2> on_same_pressures(const Curve& first, const Curve& second) {
  std::set<double> pressures(first.x.begin(), first.x.end());
  pressures.insert(second.x.begin(), second.x.end());
  std::array<Curve, 2> both;
  for (const double pressure : pressures) {
    for (Curve& curve : both) curve.x.push_back(pressure);
    both[0].y.push_back(value_at(first, pressure));
    both[1].y.push_back(value_at(second, pressure));
  }
  return both;
}

std::vector<RockRegion> read_water_compaction(const Source& source, int count) {
  std::vector<RockRegion> rock;
  for (const Table& table : read_tables(source, source.require("ROCKWNOD", "for ROCK2D"), count))
    rock.push_back({.water_rises = table.columns[0]});
  const auto of_volume =
      read_wet_multipliers(source.require("ROCK2D", "for item 3 of ROCKCOMP"), rock, source.units.pressure);
  const Keyword* const flow = source.find("ROCK2DTR");
  const auto of_flow =
      flow == nullptr ? decltype(of_volume)() : read_wet_multipliers(*flow, rock, source.units.pressure);
  for (int number = 0; number < count; ++number) {
    RockRegion& region = rock[number];
    for (std::size_t rise = 0; rise < region.water_rises.size(); ++rise) {
      const Curve& volume = of_volume[number][rise];
      region.wet_multipliers.push_back(
          on_same_pressures(volume, flow == nullptr ? Curve{{volume.x[0]}, {1}} : of_flow[number][rise]));
    }
    region.pore_volume_multiplier = region.wet_multipliers.front()[0];
    region.transmissibility_multiplier = region.wet_multipliers.front()[1];
  }
  return rock;
}

void read_compaction(const Source& source, const NamedRecord& options, Properties& properties) {
  const int count = source.count("ROCKCOMP", options.position("tables"));
  // Another kind of compaction stays unread, and so is refused.
  const bool is_known = !options.has("reversal") || options.record().was_read(options.position("reversal"));
  properties.irreversible_compaction = is_known && options.word("reversal", "REVERS").starts_with("IRREVER");
  if (options.is_yes("water_induced")) {
    source.require("WATER", "for item 3 of ROCKCOMP");
    properties.rock = read_water_compaction(source, count);
    return;
  }
  if (const Keyword* const tables = source.find("ROCK2D")) tables->fail("needs YES in item 3 of ROCKCOMP");
  for (const Table& table : read_tables(source, source.require("ROCKTAB", "for ROCKCOMP"), count)) {
    table.require_range(1, 1e-30, 1e30);
    table.require_range(2, 0, 1e30);
    properties.rock.push_back(
        {.pore_volume_multiplier = table.curve(1), .transmissibility_multiplier = table.curve(2)});
  }
}

void read_compressibilities(const Source& source, const std::string& selector,
                            std::vector<RockRegion>& rock) {
  for (const std::string& name : words("ROCKTAB ROCK2D OVERBURD")) {
    if (const Keyword* const tables = source.find(name)) tables->fail("needs ROCKCOMP in RUNSPEC");
  }
  const Keyword* const dimensions = source.find("TABDIMS");
  int count_item = selector == "SATNUM" ? 1 : 2;
  if (selector == "ROCKNUM" && dimensions != nullptr && dimensions->record().has(13)) count_item = 13;
  rock.resize(source.count("TABDIMS", count_item));
  const Keyword* const keyword = source.find("ROCK");
  if (keyword == nullptr) return;
  const auto records = region_records(source, *keyword, static_cast<int>(rock.size()));
  for (std::size_t region = 0; region < rock.size(); ++region) {
    rock[region].reference_pressure = records[region].number("pressure");
    rock[region].compressibility = records[region].number("compressibility");
  }
}

void read_overburden(const Source& source, const Keyword& keyword, Case& model) {
  std::vector<Curve> curves;
  for (const Table& table : read_tables(source, keyword, source.count("ROCKCOMP", 2)))
    curves.push_back(table.curve(1));
  for (int cell = 0; cell < model.grid.cell_count(); ++cell)
    model.properties.overburden.push_back(value_at(curves[model.regions.rock[cell]], model.grid.depth[cell]));
}

}  // namespace

void read_rock(const Source& source, CellArrays& arrays, Case& model) {
  std::string selector = "PVTNUM";
  for (const NamedRecord& options : records_of(source, "ROCKOPTS")) selector = options.option("region_set");
  if (const Keyword* const compaction = source.find("ROCKCOMP")) {
    selector = "ROCKNUM";
    read_compaction(source, NamedRecord(source, compaction->record()), model.properties);
  } else {
    read_compressibilities(source, selector, model.properties.rock);
  }
  model.regions.rock =
      region_of_cells(arrays, selector, model, static_cast<int>(model.properties.rock.size()));
  if (const Keyword* const overburden = source.find("OVERBURD")) read_overburden(source, *overburden, model);
}

}  // namespace fluvia::reservoir
