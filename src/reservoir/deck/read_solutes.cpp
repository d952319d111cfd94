#include <set>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {

namespace {

/// The table holds at a reference concentration; this takes that out.
Curve read_shear(const Source& source, const Keyword& keyword, const Curve& thickening) {
  const units::System& unit = source.units;
  const double reference =
      value_at(thickening, keyword.record().number(1) * unit.mass() / unit.liquid_volume);
  if (reference <= 1) keyword.fail("needs a reference concentration at which PLYVISC exceeds 1");
  const Table table = read_tables(keyword, 1, {unit.length / unit.time, 1}).front();
  table.require_range(0, 1e-300, 1e30);
  Curve shear = table.curve(1);
  for (double& factor : shear.y) factor = (reference * factor - 1) / (reference - 1);
  return shear;
}

}  // namespace

void read_polymer(const Source& source, CellArrays& arrays, Case& model) {
  const units::System& unit = source.units;
  const double concentration = unit.mass() / unit.liquid_volume;
  const std::vector<int>& cells = model.grid.cartesian_index;
  Polymer& polymer = *model.polymer;
  for (const Table& table : read_tables(source.require("PLYVISC", "for POLYMER"), source.count("TABDIMS", 2),
                                        {concentration, 1})) {
    table.require_range(1, 1, 1e30);
    polymer.thickening.push_back(table.curve(1));
  }
  const int count = source.count("TABDIMS", 1);
  const auto rocks = region_records(source.require("PLYROCK", "for POLYMER"), count);
  const auto adsorption = read_tables(source.require("PLYADS", "for POLYMER"), count, {concentration, 1});
  for (int region = 0; region < count; ++region) {
    const Record& record = *rocks[region];
    const PolymerRock rock{
        record.number(1),          record.number(2), record.number(3) * unit.mass() / unit.reservoir_volume,
        record.integer(4, 1) == 1, record.number(5), adsorption[region].curve(1)};
    if (rock.dead_pore_space < 0 || rock.dead_pore_space >= 1 || rock.residual_resistance < 1 ||
        rock.max_adsorption <= 0) {
      record.fail("item 1 must lie in [0, 1), item 2 be at least 1, and item 5 be positive");
    }
    polymer.rock.push_back(rock);
  }
  const int regions = source.count("REGDIMS", 10);
  const auto mixing = region_records(source.require("PLMIXPAR", "for POLYMER"), regions);
  const auto greatest = region_records(source.require("PLYMAX", "for POLYMER"), regions);
  for (int region = 0; region < regions; ++region) {
    if (mixing[region]->number(1) < 0 || mixing[region]->number(1) > 1)
      mixing[region]->fail("item 1 must lie between 0 and 1");
    if (greatest[region]->number(1) <= 0) greatest[region]->fail("item 1 must be positive");
    greatest[region]->ignore({2});  // Of salt, which needs BRINE.
  }
  arrays["PLMIXNUM"];
  for (const double number : arrays.gather("PLMIXNUM", cells, 1, 1, regions)) {
    polymer.mixing.push_back(mixing[static_cast<int>(number) - 1]->number(1));
    polymer.greatest_concentration.push_back(greatest[static_cast<int>(number) - 1]->number(1) *
                                             concentration);
  }
  polymer.initial_concentration =
      arrays.has("SPOLY") ? arrays.gather("SPOLY", cells, concentration) : std::vector<double>(cells.size());
  if (const Keyword* const shear = source.find("PLYSHLOG"))
    polymer.shear = read_shear(source, *shear, polymer.thickening.front());
}

void read_tracers(const Source& source, Case& model) {
  const Grid& grid = model.grid;
  std::set<std::string> used;
  for (const Record* record : source.records("TRACER")) {
    Tracer tracer{record->word(1), static_cast<Phase>(record->choice(2, {"WATER", "OIL", "GAS"}))};
    if (!model.phases[tracer.carrier]) record->fail("the model lacks the phase in item 2");
    record->ignore({3});  // The name of its unit.
    tracer.initial_concentration.resize(grid.cell_count());
    if (const Keyword* const by_depth = source.find("TVDPF" + tracer.name)) {
      const Curve curve = read_tables(*by_depth, 1, {source.units.length, 1}).front().curve(1);
      for (int cell = 0; cell < grid.cell_count(); ++cell)
        tracer.initial_concentration[cell] = value_at(curve, grid.depth[cell]);
      used.insert(by_depth->name);
    } else if (const Keyword* const by_cell = source.find("TBLKF" + tracer.name)) {
      const std::vector<double> values = exact_numbers(*by_cell, source.lattice.size(), 1);
      for (int cell = 0; cell < grid.cell_count(); ++cell)
        tracer.initial_concentration[cell] = values[grid.cartesian_index[cell]];
      used.insert(by_cell->name);
    }
    model.tracers.push_back(std::move(tracer));
  }
  for (const Keyword& keyword : source.keywords) {
    if ((keyword.name.starts_with("TVDP") || keyword.name.starts_with("TBLK")) &&
        !used.contains(keyword.name) && !source.is_waived(keyword.name)) {
      keyword.fail(
          "is not the one initial state of a tracer that TRACER defines; that is TVDPF or TBLKF and its "
          "name");
    }
  }
}

}  // namespace fluvia::reservoir
