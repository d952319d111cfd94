#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/tables.hpp"
#include "reservoir/modules/polymer/polymer.hpp"

namespace fluvia::reservoir {
namespace {

/// A table of PLYMWINJ, SKPRWAT or SKPRPOLY, constant beyond its edges.
struct WallTable {
  std::vector<double> throughputs;
  std::vector<Curve> by_speed;
  double concentration = 0;  ///< That at which it holds, for SKPRPOLY.

  double at(double throughput, double speed) const {
    Curve by_throughput{throughputs, {}};
    for (const Curve& row : by_speed) by_throughput.y.push_back(value_at(row, speed));
    return std::max(value_at(by_throughput, throughput), 0.0);
  }
};

std::vector<double> numbers_of(const Record& record, double unit) {
  std::vector<double> numbers;
  for (int item = 1; item <= record.size(); ++item) numbers.push_back(record.number(item) * unit);
  return numbers;
}

std::vector<double> read_wall_axis(const Record& record, double unit) {
  std::vector<double> axis = numbers_of(record, unit);
  if (axis.size() < 2 || std::ranges::adjacent_find(axis, std::greater_equal()) != axis.end())
    record.fail("needs two or more values, which rise");
  return axis;
}

WallTable read_wall_table(const Keyword& keyword, const units::System& unit) {
  const std::vector<Record>& records = keyword.records;
  if (records.size() < 3) keyword.fail("needs a number, throughputs, speeds, and a row for each throughput");
  WallTable table{.throughputs = read_wall_axis(records[1], unit.length)};
  if (keyword.name == "SKPRPOLY") {
    table.concentration = as::concentration(records[0].number(2), unit);
    if (table.concentration <= 0) records[0].fail("item 2 must be positive");
  }
  const std::vector<double> speeds = read_wall_axis(records[2], unit.length / unit.time);
  if (records.size() != 3 + table.throughputs.size()) keyword.fail("needs a row for each throughput");
  for (const Record& row : std::span(records).subspan(3)) {
    if (row.size() != std::ssize(speeds)) row.fail("needs a value for each speed");
    table.by_speed.push_back({speeds, numbers_of(row, keyword.name == "PLYMWINJ" ? 1 : unit.pressure)});
  }
  return table;
}

/// The law of `Module::wear`.
struct WallLaw {
  std::map<std::pair<std::string, int>, WallTable> tables;  ///< By keyword and number.
  double greatest_weight = 0;
  Location where;

  Wear operator()(const Injection& injection) const {
    return {.resistance = resistance(injection), .kept_share = weight(injection) / greatest_weight};
  }

 private:
  const WallTable* table_of(const Injection& injection, const std::string& keyword) const {
    const auto number = injection.tables.find(keyword);
    return number == injection.tables.end() ? nullptr : &tables.at({keyword, number->second});
  }

  double weight(const Injection& injection) const {
    if (injection.concentration == 0) return 0;
    const WallTable* const table = table_of(injection, "PLYMWINJ");
    if (table == nullptr)
      throw InputError(where, fmt::format("POLYMW: {} injects polymer, so it needs WPMITAB", injection.well));
    return std::min(table->at(injection.throughput, injection.speed), greatest_weight);
  }

  /// The skin's pressure is linear in the concentration.
  double resistance(const Injection& injection) const {
    const WallTable* const of_water = table_of(injection, "SKPRWAT");
    if (of_water == nullptr) return 0;
    const WallTable& of_polymer = *table_of(injection, "SKPRPOLY");
    constexpr double creeping = 1e-9;
    const double speed = std::max(injection.speed, creeping);
    const double skin =
        std::lerp(of_water->at(injection.throughput, speed), of_polymer.at(injection.throughput, speed),
                  injection.concentration / of_polymer.concentration);
    return std::max(skin, 0.0) / speed;
  }
};

bool is_wall_table(const Keyword& keyword) {
  return keyword.name == "PLYMWINJ" || keyword.name == "SKPRWAT" || keyword.name == "SKPRPOLY";
}

/// The planes of `polymer::WeightPlane`.
std::vector<double> read_viscosity_constants(const Source& source, CellArrays& arrays,
                                             const std::vector<int>& cells) {
  const auto records =
      region_records(source, source.require("PLYVMH", "for POLYMW"), source.count("REGDIMS", 10));
  const std::vector<double> regions = arrays.gather("PLMIXNUM", cells);
  std::vector<double> planes;
  for (const Item& item : layout_of("PLYVMH")) {
    std::vector<double> by_region;
    for (const NamedRecord& record : records) by_region.push_back(record.non_negative(item.name));
    for (const double region : regions) planes.push_back(by_region[static_cast<int>(region) - 1]);
  }
  return planes;
}

Module read_weight(const Source& source, CellArrays& arrays, Case& model) {
  const std::vector<int>& cells = model.grid.cartesian_index;
  Module module{.name = "polymer_weight",
                .header = "reservoir/modules/polymer/physics/weight.hpp",
                .terms = "polymer::WeightTerms<{}>",
                .steps = {{.function = "thicken", .outputs = {"polymer_solution"}},
                          {.function = "amounts",
                           .outputs = {"polymer_weight_amounts"},
                           .inputs = {"polymer_amounts"}}},
                .of_cells = read_viscosity_constants(source, arrays, cells),
                .amount_scale = model.modules.back().amount_scale,
                .initial_concentration = std::vector<double>(cells.size()),
                .block_vector = "PLYMW",
                .field_name = "POLYMW",
                .beyond_adjoint = "the molecular weights of POLYMW"};
  if (arrays.has("SPOLYMW") || arrays.has("SPOLY"))
    module.initial_concentration = arrays.gather("SPOLYMW", cells);

  WallLaw law{.greatest_weight = std::max(std::ranges::max(module.initial_concentration), 1.0),
              .where = source.find("POLYMW")->where};
  for (const Keyword& keyword : source.keywords) {
    if (!is_wall_table(keyword)) continue;
    const WallTable table = read_wall_table(keyword, source.units);
    law.tables[{keyword.name, keyword.records[0].integer(1)}] = table;
    if (keyword.name != "PLYMWINJ") continue;
    for (const Curve& row : table.by_speed)
      law.greatest_weight = std::max(law.greatest_weight, std::ranges::max(row.y));
  }
  module.of_regions = {law.greatest_weight};
  module.wear = std::move(law);
  return module;
}

std::pair<std::string, int> wall_table_named(const NamedRecord& record, const char* item,
                                             const std::string& keyword, const Source& source) {
  const auto is_it = [&](const Keyword& each) {
    return each.name == keyword && each.records[0].integer(1) == record.integer(item);
  };
  if (std::ranges::none_of(source.keywords, is_it)) record.fail(item, "names no table of " + keyword);
  return {keyword, record.integer(item)};
}

Command read_weight_table(const NamedRecord& record, const ReadContext& context) {
  return SetWellTables{.wells = record.wells(),
                       .tables = {wall_table_named(record, "table", "PLYMWINJ", context.source)}};
}

Command read_skin_tables(const NamedRecord& record, const ReadContext& context) {
  return SetWellTables{.wells = record.wells(),
                       .tables = {wall_table_named(record, "water_table", "SKPRWAT", context.source),
                                  wall_table_named(record, "polymer_table", "SKPRPOLY", context.source)}};
}

}  // namespace

ModuleReader polymer_weight_reader() {
  using enum deck::Shape;
  return {
      .switch_keyword = "POLYMW",
      .keywords = {{"PLYVMH", "P", rows}, {"PLYMWINJ SKPRWAT SKPRPOLY", "P", list}, {"SPOLYMW", "S", tables}},
      .layouts = {{"PLYVMH", {{"factor"}, {"exponent"}, {"linear"}, {"quadratic"}}}},
      .commands = {{"WPMITAB", {{"wells"}, {"table"}}, read_weight_table},
                   {"WSKPTAB", {{"wells"}, {"water_table"}, {"polymer_table"}}, read_skin_tables}},
      .arrays = {{"SPOLYMW", NAN}},
      .needs_switch = "PLYVMH PLYMWINJ SKPRWAT SKPRPOLY SPOLYMW WPMITAB WSKPTAB",
      .conflicts = "PLYSHLOG PLYVISC PLMIXPAR",
      .read = read_weight,
      .phases = "POLYMER"};
}

}  // namespace fluvia::reservoir
