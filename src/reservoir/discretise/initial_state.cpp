#include "reservoir/discretise/initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "reservoir/discretise/case_features.hpp"
#include "reservoir/discretise/fluid_column.hpp"
#include "reservoir/discretise/fluid_tables.hpp"
#include "reservoir/discretise/fluids/hydrocarbons.hpp"
#include "reservoir/discretise/rock_tables.hpp"
#include "reservoir/physics/cell.hpp"

namespace fluvia::reservoir {
namespace {

/// Cells with less room for oil and gas than this keep the gas saturation as their last unknown.
constexpr double least_room = 1e-7;

Meaning meaning_of(const Features& features, double water, double gas) {
  if (!features.has_water_unknown()) water = 0;
  if (1 - water <= least_room) return gas_saturation_unknown;
  if (features.dissolved_gas && gas <= 0) return dissolved_gas_unknown;
  if (features.vaporised_oil && water + gas >= 1 - 1e-12) return vaporised_oil_unknown;
  return gas_saturation_unknown;
}

struct Point {
  double pressure = 0;
  double water = 0;  ///< Unless it is the solvent.
  double gas = 0;
};

/// Where a function that falls from `low` to `high` crosses zero, or the nearer end.
template <class F>
double crossing(double low, double high, const F& f) {
  if (f(low) <= 0) return low;
  if (f(high) >= 0) return high;
  while (high - low > 1e-12) {
    const double middle = 0.5 * (low + high);
    (f(middle) > 0 ? low : high) = middle;
  }
  return 0.5 * (low + high);
}

/// The saturations at which one cell's capillary pressures part the phases' pressures.
class CapillaryBalance {
 public:
  CapillaryBalance(const Case& model, const Features& features, const SaturationTables& tables,
                   std::vector<double>& end_points, int cell)
      : features_(features),
        equilibrium_(model.initial.equilibria[model.regions.equilibration[cell]]),
        curves_{tables,
                features,
                drainage,
                model.regions.saturation[cell],
                {end_points, model.grid.cell_count(), cell}} {}

  Point at(const FluidColumn& column, double depth) const {
    const Gaps gaps = gaps_at(column, depth);
    Point point{gaps.reference, features_.phase_total() == 1 && features_.has(water) ? 1.0 : 0.0};
    if (has_water_zone()) {
      point.water = water_gap(end(swl)) == water_gap(end(swu))
                        ? end(depth < equilibrium_.water_contact ? swl : swu)
                        : crossing(end(swl), end(swu), [&](double s) { return water_gap(s) - gaps.water; });
    }
    return with_gas(point, gaps, depth, true);
  }

  /// A cell of a numerical aquifer.
  Point flooded(const FluidColumn& column, double depth) const {
    const double pressure = column.pressure(features_.brine(), depth);
    return features_.storage ? Point{pressure + gas_gap(0)} : Point{pressure, 1};
  }

  /// SWATINIT: scales the cell's capillary pressure so that it holds `water` in place.
  Point imposing(const FluidColumn& column, double depth, double water) const {
    const Gaps gaps = gaps_at(column, depth);
    Point point{gaps.reference, gaps.water < 0 ? end(swu) : std::max(water, end(swl))};
    point = with_gas(point, gaps, depth, false);
    const double wanted = point.pressure - (gaps.reference - gaps.water);
    const double present = water_gap(point.water);
    if (gaps.water >= 0 && wanted > 0 && present > 1) {
      curves_.own(features_.end_point_planes[drainage][pcw]) *= wanted / present;
    }
    return point;
  }

 private:
  struct OwnEndPoints {
    std::vector<double>& planes;
    std::size_t cells;
    int cell;

    OwnEndPoints(std::vector<double>& all, int count, int index) : planes(all), cells(count), cell(index) {}
    double& operator()(int plane) const { return planes[plane * cells + cell]; }
  };

  struct Gaps {
    double reference;
    double water;  ///< The reference phase's pressure less the water's.
    double gas;    ///< The gas's less the solvent's.
  };

  bool has_water_zone() const { return features_.has_water_unknown(); }
  bool has_gas_zone() const { return features_.has_gas_unknown() && features_.hydrocarbons == 0; }
  double end(EndPoint point) const { return curves_.end_point(point); }
  double water_gap(double saturation) const { return curves_(water_capillary_pressure, saturation); }
  double gas_gap(double saturation) const {
    return features_.solvent() == water ? water_gap(1 - saturation)
                                        : curves_(gas_capillary_pressure, saturation);
  }

  Gaps gaps_at(const FluidColumn& column, double depth) const {
    const double reference = column.pressure(features_.reference_phase(), depth);
    return {reference, has_water_zone() ? reference - column.pressure(water, depth) : 0,
            has_gas_zone() ? column.pressure(gas, depth) - reference : 0};
  }

  /// Adds the gas, and takes the pressure from a phase that is mobile.
  Point with_gas(Point point, const Gaps& gaps, double depth, bool water_may_move) const {
    if (has_gas_zone()) {
      point.gas = gas_gap(end(sgl)) == gas_gap(end(sgu))
                      ? end(depth < equilibrium_.gas_contact ? sgu : sgl)
                      : crossing(end(sgl), end(sgu), [&](double s) { return gaps.gas - gas_gap(s); });
    }
    const bool overlap = point.water + point.gas > 1 + 1e-12;
    if (overlap && water_may_move) {
      point.water = crossing(end(swl), end(swu),
                             [&](double s) { return water_gap(s) + gas_gap(1 - s) - gaps.water - gaps.gas; });
    }
    point.gas = std::min(point.gas, 1 - point.water);
    constexpr double margin = 1e-6;
    if (has_water_zone() && point.water + margin > end(swu) && (water_may_move || gaps.water < 0)) {
      point.pressure = gaps.reference - gaps.water + water_gap(point.water);
    } else if (has_gas_zone() && (overlap || point.gas + margin > end(sgu))) {
      point.pressure = gaps.reference + gaps.gas - gas_gap(point.gas);
    }
    if (features_.storage) point.pressure += gas_gap(point.gas);
    return point;
  }

  const Features& features_;
  const Equilibrium& equilibrium_;
  RockCurves<int, OwnEndPoints> curves_;
};

/// The mean over horizontal slices of the cell, or the state at its centre.
Point balance_cell(const Case& model, const CapillaryBalance& balance, const FluidColumn& column, int cell) {
  const Grid& grid = model.grid;
  if (!model.initial.imposed_water.empty())
    return balance.imposing(column, grid.depth[cell], model.initial.imposed_water[cell]);
  const int slices = 2 * std::abs(model.initial.equilibria[model.regions.equilibration[cell]].accuracy);
  if (slices == 0) return balance.at(column, grid.depth[cell]);
  Point sum;
  for (int slice = 0; slice < slices; ++slice) {
    const Point point =
        balance.at(column, std::lerp(grid.top[cell], grid.bottom[cell], (slice + 0.5) / slices));
    sum = {sum.pressure + point.pressure, sum.water + point.water, sum.gas + point.gas};
  }
  return {sum.pressure / slices, sum.water / slices, sum.gas / slices};
}

void equilibrate(const Case& model, const Features& features, const FluidTables& fluids,
                 const SaturationTables& rocks, InitialCells& cells) {
  const Grid& grid = model.grid;
  const double top = std::min(std::ranges::min(grid.top), std::ranges::min(grid.depth));
  const double bottom = std::max(std::ranges::max(grid.bottom), std::ranges::max(grid.depth));
  std::vector<bool> in_aquifer(grid.cell_count());
  for (const NumericalAquifer& aquifer : model.numerical_aquifers) {
    for (const int cell : aquifer.cells) in_aquifer[cell] = true;
  }
  std::map<std::pair<int, int>, FluidColumn> columns;
  const auto hydrocarbons = model.composition ? std::make_unique<Hydrocarbons>(*model.composition) : nullptr;
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    const int region = model.regions.equilibration[cell];
    const Fluid<int> fluid{fluids, features, model.regions.pvt[cell]};
    std::function<double(double, double)> mixture_density;
    if (hydrocarbons) {
      mixture_density = [&, region](double depth, double pressure) {
        return hydrocarbons->density(pressure, hydrocarbons->initial_fractions(region, depth),
                                     model.initial.equilibria[region].temperature_at(depth));
      };
    }
    const FluidColumn& column = columns
                                    .try_emplace({region, fluid.region}, model.initial.equilibria[region],
                                                 fluid, model.gravity, top, bottom, mixture_density)
                                    .first->second;
    const CapillaryBalance balance(model, features, rocks, cells.end_points, cell);
    const Point point = in_aquifer[cell] ? balance.flooded(column, grid.depth[cell])
                                         : balance_cell(model, balance, column, cell);
    cells.pressure[cell] = point.pressure;
    cells.water_saturation[cell] = features.solvent() == water ? 1 - point.gas : point.water;
    cells.gas_saturation[cell] = point.gas;
    if (features.dissolved_gas)
      cells.dissolved_gas[cell] =
          point.gas > 0 ? unlimited : column.ratio(features.solvent(), grid.depth[cell], point.pressure);
    if (features.vaporised_oil) {
      const bool has_oil = point.water + point.gas < 1 - 1e-12;
      cells.vaporised_oil[cell] =
          has_oil ? unlimited : column.ratio(gas, grid.depth[cell], column.pressure(gas, grid.depth[cell]));
    }
  }
}

}  // namespace

InitialCells initial_cells(const Case& model, const Features& features, const FluidTables& fluids) {
  ArrayStore host;

  const SaturationTables rocks = pack_saturation_tables(model.properties.saturation, features, host);
  const InitialState& given = model.initial;
  InitialCells cells{given.pressure,      given.water_saturation, given.gas_saturation,
                     given.dissolved_gas, given.vaporised_oil,    end_point_planes(model, features, rocks)};
  for (auto* values : {&cells.pressure, &cells.water_saturation, &cells.gas_saturation, &cells.dissolved_gas,
                       &cells.vaporised_oil}) {
    values->resize(model.grid.cell_count());
  }
  if (!given.equilibria.empty()) equilibrate(model, features, fluids, rocks, cells);
  for (const NumericalAquifer& aquifer : model.numerical_aquifers) {
    for (std::size_t k = 0; k < aquifer.cells.size(); ++k) {
      const int cell = aquifer.cells[k];
      cells.pressure[cell] = aquifer.initial_pressure[k].value_or(cells.pressure[cell]);
      cells.water_saturation[cell] = features.has(water) ? 1 : 0;
      cells.gas_saturation[cell] = 0;
    }
  }
  for (int cell = 0; cell < model.grid.cell_count(); ++cell) {
    const Fluid<int> fluid{fluids, features, model.regions.pvt[cell],
                           given.temperature.empty() ? 0 : given.temperature[cell]};
    const double pressure = cells.pressure[cell];
    cells.dissolved_gas[cell] = std::min(cells.dissolved_gas[cell], fluid.saturated_dissolved_gas(pressure));
    cells.vaporised_oil[cell] = std::min(cells.vaporised_oil[cell], fluid.saturated_vaporised_oil(pressure));
  }
  return cells;
}

double typical_pressure(const Case& model) {
  const InitialState& state = model.initial;
  if (!state.equilibria.empty()) return state.equilibria.front().datum_pressure;
  return std::reduce(state.pressure.begin(), state.pressure.end()) / model.grid.cell_count();
}

InitialCells initial_cells(const Case& model) {
  const Features features = features_of(model);
  ArrayStore host;
  return initial_cells(model, features, pack_fluids(model, features, host));
}

std::vector<double> initial_unknowns(const Case& model, const Features& features, const InitialCells& initial,
                                     std::vector<int>& meanings) {
  meanings.assign(model.grid.cell_count(), 0);
  const std::size_t n = model.grid.cell_count();
  std::vector<double> unknowns = initial.pressure;
  const auto append = [&](const std::vector<double>& plane) {
    unknowns.insert(unknowns.end(), plane.begin(), plane.end());
  };
  if (features.has_water_unknown()) append(initial.water_saturation);
  if (model.composition) {
    const Hydrocarbons hydrocarbons(*model.composition);
    const std::size_t first = unknowns.size();
    for (std::size_t k = n; k < first; ++k) unknowns[k] = std::min(unknowns[k], 1 - 1e-6);
    unknowns.resize(n * features.fluids());
    for (std::size_t cell = 0; cell < n; ++cell) {
      const auto fractions =
          hydrocarbons.initial_fractions(model.regions.equilibration[cell], model.grid.depth[cell]);
      for (std::size_t i = 0; i + 1 < fractions.size(); ++i) unknowns[first + i * n + cell] = fractions[i];
    }
    if (model.thermal) append(model.initial.temperature);
    return unknowns;
  }
  for (std::size_t cell = 0; features.has_gas_unknown() && cell < n; ++cell) {
    meanings[cell] = meaning_of(features, initial.water_saturation[cell], initial.gas_saturation[cell]);
    unknowns.push_back(std::array{initial.gas_saturation[cell], initial.dissolved_gas[cell],
                                  initial.vaporised_oil[cell]}[meanings[cell]]);
  }
  for (const Module& module : model.modules) append(module.initial_concentration);
  if (model.thermal) append(model.initial.temperature);
  return unknowns;
}

}  // namespace fluvia::reservoir
