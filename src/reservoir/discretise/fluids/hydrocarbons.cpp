#include "reservoir/discretise/fluids/hydrocarbons.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/units.hpp"
#include "reservoir/discretise/table_builder.hpp"
#include "reservoir/physics/features.hpp"
#include "reservoir/physics/flash.hpp"

namespace fluvia::reservoir {

namespace {

/// The slope in Soave's function of temperature.
double slope_of(Composition::Equation equation, double w) {
  if (equation == Composition::Equation::soave_redlich_kwong) return 0.480 + 1.574 * w - 0.176 * w * w;
  if (equation == Composition::Equation::peng_robinson_1978 && w > 0.49)
    return 0.379642 + w * (1.48503 + w * (-0.164423 + w * 0.016666));
  return 0.37464 + 1.54226 * w - 0.26992 * w * w;
}

/// The component in a place of the padded tables.
int component_at(const Composition& mixture, int place) {
  return place < std::ssize(mixture.components) ? place : 0;
}

/// For `max_hydrocarbons` components, without the columns that a `WarmEos` computes.
std::vector<double> constant_columns(const Composition& mixture, double temperature) {
  std::vector<double> columns;
  for (int i = 0; i < max_hydrocarbons; ++i) {
    const Component& c = mixture.components[component_at(mixture, i)];
    std::array<double, EosTables::column_count> row{};
    row[EosTables::covolume] = c.omega_b * c.critical_temperature / (temperature * c.critical_pressure);
    row[EosTables::volume_shift] = c.shift * row[EosTables::covolume] * gas_constant * temperature;
    row[EosTables::molar_mass] = c.molar_mass;
    row[EosTables::critical_temperature] = c.critical_temperature;
    row[EosTables::critical_pressure] = c.critical_pressure;
    row[EosTables::critical_volume] = c.critical_volume;
    row[EosTables::acentric_factor] = c.acentric_factor;
    row[EosTables::critical_root] = std::sqrt(c.omega_a / c.critical_pressure);
    row[EosTables::soave_slope] = slope_of(mixture.equation, c.acentric_factor);
    row[EosTables::heat_capacity] =
        c.molar_mass * (c.specific_heat - c.specific_heat_slope * mixture.standard.temperature);
    row[EosTables::heat_capacity_slope] = c.molar_mass * c.specific_heat_slope;
    columns.insert(columns.end(), row.begin(), row.end());
  }
  return columns;
}

std::vector<double> affinities(const Composition& mixture, int count) {
  std::vector<double> all;
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < count; ++j)
      all.push_back(1 - mixture.interaction[component_at(mixture, i) * mixture.components.size() +
                                            component_at(mixture, j)]);
  }
  return all;
}

using Solver = Flash<max_hydrocarbons>;

Split<double, max_hydrocarbons> equilibrium(const EosTables& eos, double pressure, const Solver::Vector& z) {
  const Solver solver{eos, pressure, z};
  Solver::Vector log_ratios{};
  if (solver.solve(log_ratios, false) != Solver::two_phases) return {solver.is_liquid() ? 0.0 : 1.0, z, z};
  // As in the cells, one more Newton step takes the error far below the tolerance.
  const auto phases =
      split(z, log_ratios - solver.solve_linearised(log_ratios, fugacity_gaps(eos, pressure, z, log_ratios)));
  if (eos.mean(phases.vapour, EosTables::critical_temperature) <
      eos.mean(phases.liquid, EosTables::critical_temperature))
    return phases;
  return {1 - phases.vapour_fraction, phases.vapour, phases.liquid};
}

/// K-values fall about as 1 / p, and are interpolated along that.
Tables<double> pack_k_values(const std::vector<Curve>& curves, int count, ArrayStore& store) {
  std::vector<double> knots;
  for (const double pressure : curves.front().x) knots.push_back(-1 / pressure);
  std::vector<TableBuilder::Column> columns;
  for (int i = 0; i < count; ++i) columns.push_back(curves[i < std::ssize(curves) ? i : 0].y);
  TableBuilder table{count};
  table.add_with_flat_ends(knots, columns);
  return table.keep_in(store);
}

}  // namespace

EosTables pack_eos(const Composition& mixture, double temperature, int count, ArrayStore& store) {
  std::vector<double> columns = constant_columns(mixture, temperature);
  const std::vector<double> padded_affinity = affinities(mixture, max_hydrocarbons);
  const auto view = [](const std::vector<double>& values) {
    return View<const double>{values.data(), static_cast<int>(values.size())};
  };
  const EosTables constants{
      .columns = view(columns), .affinity = view(padded_affinity), .temperature = temperature};
  const WarmEos<double, max_hydrocarbons> warm(constants, temperature);
  std::vector<double> attraction;
  for (int i = 0; i < count; ++i) {
    columns[i * EosTables::column_count + EosTables::dilute_viscosity] = warm.viscosity_when_dilute(i);
    columns[i * EosTables::column_count + EosTables::vapour_pressure] = warm.estimated_vapour_pressure(i);
    for (int j = 0; j < count; ++j)
      attraction.push_back(warm.roots[i] * warm.roots[j] * padded_affinity[i * max_hydrocarbons + j]);
  }
  const bool soave = mixture.equation == Composition::Equation::soave_redlich_kwong;
  EosTables eos{
      store.keep(columns),          store.keep(attraction),       store.keep(affinities(mixture, count)),
      soave ? 1 : 1 + std::sqrt(2), soave ? 0 : 1 - std::sqrt(2), temperature};
  std::ranges::copy(mixture.viscosity_coefficients, eos.viscosity_coefficients.data);
  if (!mixture.k_values.empty()) eos.k_values = pack_k_values(mixture.k_values, count, store);
  return eos;
}

Hydrocarbons::Hydrocarbons(const Composition& mixture)
    : mixture_(mixture), reservoir_(pack_eos(mixture, mixture.temperature, max_hydrocarbons, store_)) {
  for (const Conditions& stage : mixture.separators) {
    separators_.push_back(pack_eos(mixture, stage.temperature, max_hydrocarbons, store_));
    separators_.back().k_values = {};  // They hold at the reservoir's temperature alone.
  }
}

Hydrocarbons::State Hydrocarbons::flash(const EosTables& eos, double pressure, const Moles& moles) {
  const double total = std::accumulate(moles.begin(), moles.end(), 0.0);
  Solver::Vector z{};
  for (int i = 0; i < std::ssize(moles); ++i) z[i] = moles[i] / total;
  const auto phases =
      eos.k_values.columns > 0 ? tabulated_split(eos, pressure, z) : equilibrium(eos, pressure, z);
  return {phases.vapour_fraction, Moles(phases.liquid.data, phases.liquid.data + moles.size()),
          Moles(phases.vapour.data, phases.vapour.data + moles.size()),
          eos_phase(eos, pressure, phases.liquid).molar_volume,
          eos_phase(eos, pressure, phases.vapour).molar_volume};
}

Hydrocarbons::State Hydrocarbons::in_reservoir(double pressure, const Moles& moles,
                                               std::optional<double> temperature) const {
  if (!temperature) return flash(reservoir_, pressure, moles);
  ArrayStore store;
  return flash(pack_eos(mixture_, *temperature, max_hydrocarbons, store), pressure, moles);
}

std::optional<std::pair<double, Hydrocarbons::State>> Hydrocarbons::saturation(
    const Moles& moles, std::optional<double> temperature) const {
  const auto is_split = [&](double pressure) {
    const double vapour = in_reservoir(pressure, moles, temperature).vapour_fraction;
    return vapour > 0 && vapour < 1;
  };
  constexpr double ratio = 1.02;
  double low = 1500 * units::bar;
  while (low > units::bar && !is_split(low)) low /= ratio;
  if (low <= units::bar || is_split(low * ratio)) return std::nullopt;
  for (double high = low * ratio; high - low > 1e-7 * high;) {
    const double middle = (low + high) / 2;
    (is_split(middle) ? low : high) = middle;
  }
  return {{low, in_reservoir(low, moles, temperature)}};
}

double Hydrocarbons::density(double pressure, const Moles& fractions,
                             std::optional<double> temperature) const {
  double mass = 0;
  for (std::size_t i = 0; i < fractions.size(); ++i) mass += fractions[i] * mixture_.components[i].molar_mass;
  return mass / in_reservoir(pressure, fractions, temperature).molar_volume();
}

Hydrocarbons::Yields Hydrocarbons::separate(const Moles& moles) const {
  Moles liquid = moles;
  std::vector<double> kept(moles.size(), 1);
  double molar_volume = 0;
  for (std::size_t stage = 0; stage < separators_.size() && std::ranges::max(liquid) > 0; ++stage) {
    const double pressure = mixture_.separators[stage].pressure;
    State state = flash(separators_[stage], pressure, liquid);
    // At a separator's pressure, the compressibility factor tells a lone gas from a liquid more surely.
    if (state.liquid == state.vapour)
      state.vapour_fraction =
          pressure * state.vapour_volume > 0.5 * gas_constant * separators_[stage].temperature;
    for (std::size_t i = 0; i < moles.size(); ++i) {
      const double stays = (1 - state.vapour_fraction) * state.liquid[i];
      const double share = stays > 0 ? stays / (stays + state.vapour_fraction * state.vapour[i]) : 0;
      kept[i] *= share;
      liquid[i] *= share;
    }
    molar_volume = state.liquid_volume;
  }
  Yields yields;
  for (const double share : kept) {
    yields.oil.push_back(share * molar_volume);
    yields.gas.push_back((1 - share) * standard_molar_volume());
  }
  return yields;
}

Hydrocarbons::Moles Hydrocarbons::initial_fractions(int region, double depth) const {
  Moles fractions;
  for (const Curve& curve : mixture_.against_depth[region])
    fractions.push_back(std::max(value_at(curve, depth), 1e-14));
  const double sum = std::accumulate(fractions.begin(), fractions.end(), 0.0);
  for (double& fraction : fractions) fraction /= sum;
  return fractions;
}

}  // namespace fluvia::reservoir
