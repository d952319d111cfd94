#include "reservoir/discretise/fluid_tables.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/discretise/table_builder.hpp"
#include "reservoir/discretise/thermal_tables.hpp"

namespace fluvia::reservoir {
namespace {

using Column = TableBuilder::Column;

/// 1 / B and 1 / (B mu), along the rows.
std::vector<Column> reciprocals(const PvtRows& rows) {
  Column shrinkage;
  Column fluidity;
  for (std::size_t i = 0; i < rows.x.size(); ++i) {
    shrinkage.push_back(1 / rows.volume_factor[i]);
    fluidity.push_back(shrinkage.back() / rows.viscosity[i]);
  }
  return {shrinkage, fluidity};
}

/// Where the straight line through the last two rows has fallen to half of the last; infinite if it never
/// does.
double halving_point(const Column& x, const Column& y) {
  const std::size_t last = x.size() - 1;
  if (x.size() < 2 || y[last] >= y[last - 1]) return unlimited;
  return x[last] + 0.5 * y[last] * (x[last] - x[last - 1]) / (y[last - 1] - y[last]);
}

/// A table goes on in a straight line, which must not reach zero. Once either column has halved, both stay as
/// they are but for a rise in 1 / B, so that the viscosity stays too.
void add_extended(TableBuilder& tables, const PvtRows& rows) {
  Column x = rows.x;
  std::vector<Column> columns = reciprocals(rows);
  const double end = std::min(halving_point(x, columns[0]), halving_point(x, columns[1]));
  if (end < unlimited) {
    const std::size_t last = x.size() - 1;
    for (Column& y : columns)
      y.push_back(std::lerp(y[last - 1], y[last], (end - x[last - 1]) / (x[last] - x[last - 1])));
    const double growth = std::max(columns[0].back() / columns[0][last], 1.0);
    for (Column& y : columns) y.push_back(growth * y.back());
    x.insert(x.end(), {end, 2 * end - x[last]});
  }
  tables.add(x, columns);
}

/// Below its table a gas is ideal: its density goes to zero with the pressure, and its viscosity stays.
constexpr double near_vacuum = 1;

PvtRows down_to_vacuum(PvtRows rows) {
  if (rows.x.size() < 2 || rows.x.front() <= near_vacuum) return rows;
  rows.volume_factor.insert(rows.volume_factor.begin(),
                            rows.volume_factor.front() * rows.x.front() / near_vacuum);
  rows.viscosity.insert(rows.viscosity.begin(), double{rows.viscosity.front()});
  rows.x.insert(rows.x.begin(), near_vacuum);
  return rows;
}

void extend_to_vacuum(std::vector<PvtBranch>& wet_gas) {
  if (wet_gas.empty() || wet_gas.front().key <= near_vacuum) return;
  PvtBranch thinnest = wet_gas.front();
  for (double& factor : thinnest.rows.volume_factor) factor *= thinnest.key / near_vacuum;
  thinnest.key = near_vacuum;
  wet_gas.insert(wet_gas.begin(), thinnest);
}

/// Rs along pressure. Above the table, oil takes up gas until its 1 / B or its 1 / (B mu) would have halved.
void add_saturated_oil(TableBuilder& tables, const std::vector<PvtBranch>& live_oil) {
  PvtRows saturated;
  Column ratios;
  for (const PvtBranch& branch : live_oil) {
    saturated.x.push_back(branch.rows.x.front());
    saturated.volume_factor.push_back(branch.rows.volume_factor.front());
    saturated.viscosity.push_back(branch.rows.viscosity.front());
    ratios.push_back(branch.key);
  }
  Column& x = saturated.x;
  const std::vector<Column> columns = reciprocals(saturated);
  const double end = std::min(halving_point(x, columns[0]), halving_point(x, columns[1]));
  if (end < unlimited) {
    const std::size_t last = x.size() - 1;
    ratios.insert(ratios.end(), 2,
                  std::lerp(ratios[last - 1], ratios[last], (end - x[last - 1]) / (x[last] - x[last - 1])));
    x.insert(x.end(), {end, 2 * end});
  }
  tables.add(x, {ratios});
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
      own_rows.add(rows.x, reciprocals(rows));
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
  // The branches of oil share one more pair of knots, where the first of them must stop falling.
  double end = unlimited;
  std::vector<std::vector<Column>> sampled(own.starts.size - 1, std::vector<Column>(2));
  for (int branch = 0; branch < std::ssize(sampled); ++branch) {
    for (int k = 0; k < 2; ++k) {
      Column& values = sampled[branch][k];
      for (const double distance : distances) values.push_back(own.at(branch, distance)[k]);
      if (phase == oil && values.back() > 0) end = std::min(end, halving_point(distances, values));
    }
  }
  if (end < unlimited) distances.insert(distances.end(), {end, 2 * end});
  TableBuilder resampled{2};
  for (int branch = 0; branch < std::ssize(sampled); ++branch) {
    std::vector<Column>& values = sampled[branch];
    if (end < unlimited) {
      const double growth = std::max(own.at(branch, 2 * end)[0] / own.at(branch, end)[0], 1.0);
      for (int k = 0; k < 2; ++k)
        values[k].insert(values[k].end(), {own.at(branch, end)[k], growth * own.at(branch, end)[k]});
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
  for (PvtRegion& region : regions) extend_to_vacuum(region.wet_gas);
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
    add_extended(dead_oil, region.dead_oil);
    add_extended(dry_gas, down_to_vacuum(region.dry_gas));
    add_saturated_oil(saturated_oil, region.live_oil);
  }
  FluidTables tables{store.keep(constants), dead_oil.keep_in(store), dry_gas.keep_in(store),
                     saturated_oil.keep_in(store)};
  if (features.storage || features.tabulated_water) {
    tables.storage = on_host != nullptr ? on_host->storage : tabulate_storage(model, store);
    const View<const double> values = tables.storage.values;
    if (on_host != nullptr)
      tables.storage.values = store.keep(Column(values.data, values.data + values.size));
  }
  if (features.storage) return tables;
  if (features.thermal) {
    ArrayStore host;
    Features isothermal = features;
    isothermal.thermal = isothermal.tabulated_water = false;
    add_thermal_tables(*model.thermal, isothermal, pack_fluids(model, isothermal, host), store, tables);
  }
  if (features.dissolved_gas) tables.live_oil = pack_branches(regions, oil, store);
  if (features.vaporised_oil) tables.wet_gas = pack_branches(regions, gas, store);
  return tables;
}

}  // namespace fluvia::reservoir
