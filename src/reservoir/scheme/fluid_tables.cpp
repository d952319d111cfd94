#include "reservoir/scheme/fluid_tables.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/fluids/brine_and_gas.hpp"
#include "reservoir/scheme/table_builder.hpp"
#include "reservoir/scheme/thermal_tables.hpp"

namespace fluvia::reservoir {
namespace {

using Column = TableBuilder::Column;

void add_rows(TableBuilder& tables, const PvtRows& rows) {
  Column shrinkage;
  Column fluidity;
  for (std::size_t i = 0; i < rows.x.size(); ++i) {
    shrinkage.push_back(1 / rows.volume_factor[i]);
    fluidity.push_back(shrinkage.back() / rows.viscosity[i]);
  }
  tables.add(rows.x, {shrinkage, fluidity});
}

/// The rows of a branch along their distance from saturation. One without undersaturated rows changes
/// with pressure, or with Rv, in the same proportions as the next branch that has some.
PvtRows along_distance(const std::vector<PvtBranch>& branches, std::size_t index, Phase phase) {
  const auto has_rows = [](const PvtBranch& branch) { return branch.rows.x.size() > 1; };
  const auto donor = std::find_if(branches.begin() + index, branches.end(), has_rows);
  const PvtRows& own = branches[index].rows;
  const PvtRows& shape = donor != branches.end() ? donor->rows : own;
  PvtRows rows;
  const double saturated = own.x.front();
  for (std::size_t i = 0; i < shape.x.size() && (i == 0 || saturated > 0); ++i) {
    const double change = shape.x[i] - shape.x.front();
    rows.x.push_back(phase == oil || i == 0 ? change : -change / saturated);
    rows.volume_factor.push_back(own.volume_factor.front() *
                                 (shape.volume_factor[i] / shape.volume_factor.front()));
    rows.viscosity.push_back(own.viscosity.front() * (shape.viscosity[i] / shape.viscosity.front()));
  }
  return rows;
}

BranchedTables pack_branches(const std::vector<PvtRegion>& regions, Phase phase, ArrayStore& store) {
  TableBuilder along_key{2};
  TableBuilder own_rows{2};
  Column distances = {0};
  for (const PvtRegion& region : regions) {
    const std::vector<PvtBranch>& branches = phase == oil ? region.live_oil : region.wet_gas;
    Column keys;
    Column saturated;
    Column numbers;
    for (std::size_t b = 0; b < branches.size(); ++b) {
      keys.push_back(branches[b].key);
      saturated.push_back(branches[b].rows.x.front());
      numbers.push_back(static_cast<double>(b));
      const PvtRows rows = along_distance(branches, b, phase);
      distances.insert(distances.end(), rows.x.begin(), rows.x.end());
      add_rows(own_rows, rows);
    }
    along_key.add(keys, {saturated, numbers});
  }
  for (std::size_t row = 0; row < along_key.knots.size(); ++row) along_key.lines[4 * row + 2] = 0;
  std::ranges::sort(distances);
  const double resolution = 1e-9 * distances.back();
  distances.erase(std::unique(distances.begin(), distances.end(),
                              [&](double a, double b) { return b - a <= resolution; }),
                  distances.end());
  if (distances.size() == 1) distances.push_back(1);

  ArrayStore host;
  const Tables<double> own = own_rows.keep_in(host);
  TableBuilder resampled{2};
  for (int branch = 0; branch + 1 < own.starts.size; ++branch) {
    std::vector<Column> values(2);
    for (const double distance : distances) {
      for (int k = 0; k < 2; ++k) values[k].push_back(own.at(branch, distance)[k]);
    }
    resampled.add(distances, values);
  }
  TableBuilder shared{0};
  shared.add(distances, {});
  return {along_key.keep_in(store), shared.keep_in(store), store.keep(resampled.lines)};
}

}  // namespace

FluidTables pack_fluids(const Case& model, const Features& features, ArrayStore& store,
                        const FluidTables* on_host) {
  std::vector<PvtRegion> regions = model.properties.pvt;
  if (model.storage) {
    const BrineAndGas fluids(*model.storage);
    regions[0].surface_density = {0, fluids.surface_brine_density(), fluids.surface_gas_density()};
  }
  Column constants;
  TableBuilder dead_oil{2};
  TableBuilder dry_gas{2};
  TableBuilder saturated_oil{1};
  for (const PvtRegion& region : regions) {
    constants.insert(constants.end(), region.surface_density.begin(), region.surface_density.end());
    for (const auto& liquid :
         {region.water, region.slightly_compressible_oil.value_or(SlightlyCompressibleFluid())}) {
      constants.insert(constants.end(), {liquid.reference_pressure, 1 / liquid.volume_factor,
                                         liquid.compressibility, liquid.viscosity, liquid.viscosibility});
    }
    for (int phase = 0; phase < phase_count; ++phase) {
      const ThermalFluid fluid = features.thermal && !features.storage
                                     ? model.thermal->regions[&region - regions.data()].fluids[phase]
                                     : ThermalFluid();
      constants.insert(constants.end(),
                       {fluid.reference_temperature, fluid.expansion[0], fluid.expansion[1]});
    }
    add_rows(dead_oil, region.dead_oil);
    add_rows(dry_gas, region.dry_gas);
    Column bubble_points;
    Column ratios;
    for (const PvtBranch& branch : region.live_oil) {
      bubble_points.push_back(branch.rows.x.front());
      ratios.push_back(branch.key);
    }
    saturated_oil.add(bubble_points, {ratios});
  }
  FluidTables tables{store.keep(constants), dead_oil.keep_in(store), dry_gas.keep_in(store),
                     saturated_oil.keep_in(store)};
  if (features.storage) {
    tables.storage = on_host != nullptr ? on_host->storage : tabulate_storage(model, store);
    const View<const double> values = tables.storage.values;
    if (on_host != nullptr)
      tables.storage.values = store.keep(Column(values.data, values.data + values.size));
    return tables;
  }
  if (features.thermal) {
    ArrayStore host;
    Features isothermal = features;
    isothermal.thermal = false;
    add_thermal_tables(*model.thermal, isothermal, pack_fluids(model, isothermal, host), store, tables);
  }
  if (features.dissolved_gas) tables.live_oil = pack_branches(regions, oil, store);
  if (features.vaporised_oil) tables.wet_gas = pack_branches(regions, gas, store);
  return tables;
}

}  // namespace fluvia::reservoir
