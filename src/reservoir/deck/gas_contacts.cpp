#include <fmt/core.h>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/fluids/hydrocarbons.hpp"

namespace fluvia::reservoir {
namespace {

/// The curve on the given side of the contact, and a constant on the other.
Curve with_step(const Curve& given, double contact, bool is_given_above, double beyond) {
  constexpr double gap = 1e-6;
  Curve curve;
  const auto add = [&](double depth, double value) {
    curve.x.push_back(depth);
    curve.y.push_back(value);
  };
  for (std::size_t row = 0; row < given.x.size() && is_given_above && given.x[row] < contact - gap; ++row)
    add(given.x[row], given.y[row]);
  add(contact - gap, is_given_above ? value_at(given, contact) : beyond);
  add(contact, is_given_above ? beyond : value_at(given, contact));
  for (std::size_t row = 0; row < given.x.size() && !is_given_above; ++row) {
    if (given.x[row] > contact) add(given.x[row], given.y[row]);
  }
  return curve;
}

}  // namespace

void place_gas_contacts(Source& source, Case& model) {
  Composition& mixture = *model.composition;
  const Hydrocarbons hydrocarbons(mixture);
  for (int region = 0; region < std::ssize(model.initial.equilibria); ++region) {
    Equilibrium& state = model.initial.equilibria[region];
    if (!state.given_phase) continue;
    const Record& record = region_records(source, *source.find("EQUIL"), region + 1).back().record();
    const bool gives_gas = state.given_phase == gas;
    if (model.phases[water] && state.gas_contact > state.water_contact)
      record.fail("the gas-oil contact of item 5 lies below the water contact of item 3");
    const auto saturated = hydrocarbons.saturation(hydrocarbons.initial_fractions(region, state.gas_contact),
                                                   state.temperature_at(state.gas_contact));
    if (!saturated)
      record.fail("item 10 asks for a gas-oil contact, but the mixture there has no saturation pressure");
    const auto& [pressure, phases] = *saturated;
    if ((phases.vapour_fraction > 0.5) != gives_gas) {
      record.fail(gives_gas
                      ? "the mixture at the contact has a bubble point, so it is an oil; item 10 must be 3"
                      : "the mixture at the contact has a dew point, so it is a gas; item 10 must be 2");
    }
    for (std::size_t i = 0; i < mixture.components.size(); ++i) {
      Curve& fractions = mixture.against_depth[region][i];
      fractions =
          with_step(fractions, state.gas_contact, gives_gas, (gives_gas ? phases.liquid : phases.vapour)[i]);
    }
    if (state.keeps_pressure) continue;
    state.datum_depth = state.gas_contact;
    state.datum_pressure = pressure;
    source.note(
        fmt::format("The gas-oil contact of region {} is at its saturation pressure of {:.6g}, whatever item "
                    "2 of EQUIL says",
                    region + 1, pressure / source.units.pressure));
  }
}

}  // namespace fluvia::reservoir
