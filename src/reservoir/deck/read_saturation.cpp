#include <algorithm>
#include <cmath>

#include "reservoir/deck/analytic_curves.hpp"
#include "reservoir/deck/layouts.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

/// The curve along `total - x`.
Curve mirrored(const Curve& curve, double total) {
  Curve result{{}, {curve.y.rbegin(), curve.y.rend()}};
  for (auto x = curve.x.rbegin(); x != curve.x.rend(); ++x) result.x.push_back(total - *x);
  return result;
}

Curve permeability(const Table& table, int column, int sign) {
  table.require_range(column, 0, 1);
  table.require_monotone(column, sign, false);
  return table.curve(column);
}

double connate_water(const SaturationRegion& region) {
  return region.water.x.empty() ? 0 : region.water.x.front();
}

struct TableKind {
  const char* name;
  void (*fill)(const Table&, SaturationRegion&);
};

// Tables of water come first, because those of gas need the connate water.
constexpr TableKind kinds[] = {
    {"SWOF",
     [](const Table& table, SaturationRegion& region) {
       region.water = permeability(table, 1, 1);
       region.oil_in_water = mirrored(permeability(table, 2, -1), 1);
       region.water_capillary_pressure = table.curve(3);
     }},
    {"SWFN",
     [](const Table& table, SaturationRegion& region) {
       region.water = permeability(table, 1, 1);
       region.water_capillary_pressure = table.curve(2);
     }},
    {"SGOF",
     [](const Table& table, SaturationRegion& region) {
       region.gas = permeability(table, 1, 1);
       region.oil_in_gas = mirrored(permeability(table, 2, -1), 1 - connate_water(region));
       region.gas_capillary_pressure = table.curve(3);
     }},
    {"SLGOF",
     [](const Table& table, SaturationRegion& region) {
       region.gas = mirrored(permeability(table, 1, -1), 1);
       region.oil_in_gas = permeability(table, 2, 1);
       for (double& x : region.oil_in_gas.x) x -= connate_water(region);
       region.gas_capillary_pressure = mirrored(table.curve(3), 1);
     }},
    {"SGFN",
     [](const Table& table, SaturationRegion& region) {
       region.gas = permeability(table, 1, 1);
       region.gas_capillary_pressure = table.curve(2);
     }},
    {"SGWFN",
     [](const Table& table, SaturationRegion& region) {
       region.gas = permeability(table, 1, 1);
       region.water = mirrored(permeability(table, 2, -1), 1);
       region.water_capillary_pressure = mirrored(table.curve(3), 1);
     }},
    {"GSF",
     [](const Table& table, SaturationRegion& region) {
       region.gas = permeability(table, 1, 1);
       region.water_capillary_pressure = mirrored(table.curve(2), 1);
     }},
    {"WSF", [](const Table& table, SaturationRegion& region) { region.water = permeability(table, 1, 1); }},
    {"SOF2",
     [](const Table& table, SaturationRegion& region) {
       region.oil_in_water = region.oil_in_gas = permeability(table, 1, 1);
     }},
    {"SOF3",
     [](const Table& table, SaturationRegion& region) {
       region.oil_in_water = permeability(table, 1, 1);
       region.oil_in_gas = permeability(table, 2, 1);
     }},
};

/// SWOFLET and SGOFLET give the other phase's curve, then oil's. Their capillary pressure must be zero.
void fill_from_let(const NamedRecord& record, SaturationRegion& region) {
  const bool is_water = record.record().keyword() == "SWOFLET";
  const double pores = is_water ? 1 : 1 - connate_water(region);
  const double lowest = record.number("lowest");
  const double critical = record.number("critical");
  const double oil_lowest = record.number("oil_lowest");
  const double oil_critical = record.number("oil_critical");
  if (lowest < 0 || lowest > critical || oil_lowest < 0 || oil_lowest > oil_critical ||
      critical + oil_critical >= pores) {
    record.record().fail(
        "the residual saturations must not exceed the critical ones, and those must leave a mobile range");
  }
  const auto shape = [&](const std::string& of) {
    return LetShape{record.positive(of + "L"), record.positive(of + "E"), record.positive(of + "T")};
  };
  const Curve own = let_curve(
      {lowest, critical, pores - oil_critical, pores - oil_lowest, record.number("height")}, shape(""));
  (is_water ? region.water : region.gas) = own;
  (is_water ? region.oil_in_water : region.oil_in_gas) =
      let_curve({oil_lowest, oil_critical, pores - critical, pores - lowest, record.number("oil_height")},
                shape("oil_"));
  (is_water ? region.water_capillary_pressure : region.gas_capillary_pressure) = {
      {own.x.front(), own.x.back()}, {0, 0}};
}

/// TOLCRIT: a relative permeability up to this counts as zero, and so marks a critical saturation.
double negligible_permeability(const Source& source) {
  double negligible = default_negligible_permeability;
  for (const NamedRecord& record : records_of(source, "TOLCRIT")) {
    negligible = record.number("relative_permeability");
    if (negligible < 0 || negligible >= 1)
      record.fail("relative_permeability", "must be at least 0, and less than 1");
  }
  return negligible;
}

/// Empties the curves of absent phases, and throws if one of the present phases has none.
void fit_to_phases(const Source& source, const PerPhase<bool>& phases, SaturationRegion& region) {
  const bool is_single = std::ranges::count(phases, true) == 1;
  const auto fit = [&](Curve& curve, bool is_needed, const char* keywords) {
    if (!is_needed) curve = {};
    if (is_needed && curve.x.empty() && is_single) curve = {{0, 1}, {0, 1}};
    if (is_needed && curve.x.empty()) source.fail(std::string("the deck's phases need ") + keywords);
  };
  fit(region.water, phases[water], "SWOF or SWFN");
  fit(region.gas, phases[gas], "SGOF, SLGOF or SGFN");
  fit(region.oil_in_water, phases[oil] && phases[water], "SWOF, SOF2 or SOF3");
  fit(region.oil_in_gas, phases[oil] && phases[gas], "SGOF, SLGOF, SOF2 or SOF3");
  if (!phases[water] || is_single) region.water_capillary_pressure = {};
  if (!phases[gas] || !phases[oil]) region.gas_capillary_pressure = {};
}

}  // namespace

void read_saturation_tables(const Source& source, Case& model) {
  const int count = source.count("TABDIMS", 1);
  std::vector<SaturationRegion>& regions = model.properties.saturation;
  regions.resize(count);
  const double negligible = negligible_permeability(source);
  const auto read_let = [&](const char* name) {
    const Keyword* const keyword = source.find(name);
    if (keyword == nullptr) return;
    const auto records = region_records(source, *keyword, count);
    for (int region = 0; region < count; ++region) fill_from_let(records[region], regions[region]);
  };
  if (model.phases[water]) read_let("SWOFLET");
  for (const TableKind& kind : kinds) {
    const Keyword* const keyword = source.find(kind.name);
    if (keyword == nullptr || (keyword->name.starts_with("SW") && !model.phases[water])) continue;
    if (keyword->name == "SOF2" && source.find("MISCIBLE") != nullptr) continue;  // It is the solvent's.
    const std::span<const Item> columns = layout_of(kind.name);
    std::vector<Table> tables = read_tables(source, *keyword, count);
    for (int region = 0; region < count; ++region) {
      if (tables[region].columns[0].size() < 2) tables[region].fail("a table needs at least two rows");
      tables[region].require_range(0, 0, 1);
      for (std::size_t column = 1; column < columns.size(); ++column) {
        if (columns[column].name == "capillary_pressure") continue;
        std::ranges::replace_if(
            tables[region].columns[column], [&](double value) { return value > 0 && value <= negligible; },
            0);
      }
      kind.fill(tables[region], regions[region]);
    }
  }
  read_let("SGOFLET");
  for (SaturationRegion& region : regions) fit_to_phases(source, model.phases, region);

  if (source.find("STONE1") != nullptr) model.properties.three_phase_oil = ThreePhaseOil::stone1;
  if (source.find("STONE2") != nullptr || source.find("STONE") != nullptr) {
    model.properties.three_phase_oil = ThreePhaseOil::stone2;
  }
  if (const Keyword* const exponents = source.find("STONE1EX")) {
    const auto records = region_records(source, *exponents, count);
    for (int region = 0; region < count; ++region)
      regions[region].stone_exponent = records[region].number("exponent");
  }
}

}  // namespace fluvia::reservoir
