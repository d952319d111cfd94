#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/fluids/correlations.hpp"
#include "reservoir/discretise/initial_state.hpp"

namespace fluvia::reservoir {

void read_storage(Source& source, CellArrays& arrays, Case& model) {
  const units::System& unit = source.units;
  Storage& storage = *model.storage;
  if (model.properties.pvt.size() > 1)
    source.fail("CO2STORE and H2STORE have one PVT region; see item 2 of TABDIMS");
  // The enthalpies are those of the pure components, whatever the salt and the mixture.
  accept_fixed_items(source, "THCO2MIX");
  if (source.find("DIFFUSE") != nullptr) {
    const std::vector<double>& temperatures = model.initial.temperature;
    const double temperature =
        std::reduce(temperatures.begin(), temperatures.end()) / model.grid.cell_count();
    const auto coefficient = [&](const char* name, double by_correlation) {
      if (source.find(name) == nullptr) {
        source.note(fmt::format(
            "The deck gives no {}, so it is {:.3g} m²/s, by a correlation at the initial conditions", name,
            by_correlation));
        return by_correlation;
      }
      const NamedRecord record(source, source.find(name)->record());
      // Two components diffuse through each other at one rate.
      const double first = record.non_negative("coefficient");
      if (record.given("second_coefficient").value_or(first) != first) record.refuse("second_coefficient");
      return first;
    };
    storage.diffusivity = {
        coefficient("DIFFAWAT", diffusivity_in_brine(storage.hydrogen, temperature, model.molality)),
        coefficient("DIFFAGAS",
                    diffusivity_of_vapour(storage.hydrogen, temperature, typical_pressure(model)))};
  }
  if (arrays.has("DISPERC")) {
    storage.dispersivity = arrays.gather("DISPERC", model.grid.cartesian_index, unit.length);
    if (std::ranges::max(storage.dispersivity) == 0) storage.dispersivity.clear();
  }
  if (!model.phases[water]) return;
  for (const auto& [name, values, size] :
       {std::tuple("RSW", &model.initial.dissolved_gas, unit.gas_oil_ratio()),
        std::tuple("RVW", &model.initial.vaporised_oil, unit.oil_gas_ratio())}) {
    if (arrays.has(name)) *values = arrays.gather(name, model.grid.cartesian_index, size);
  }
  const Keyword* const dissolved = source.find(source.find("RSWVD") != nullptr ? "RSWVD" : "RSVD");
  if (dissolved != nullptr && model.initial.equilibria.empty())
    dissolved->fail("needs EQUIL; without that, give RSW");
  for (int region = 0; region < std::ssize(model.initial.equilibria); ++region) {
    Equilibrium& equilibrium = model.initial.equilibria[region];
    // The gas rests on its solvent, which is the water here.
    equilibrium.gas_contact = equilibrium.water_contact;
    equilibrium.gas_contact_capillary_pressure = equilibrium.water_contact_capillary_pressure;
    // Brine starts without gas, unless a table gives it some.
    equilibrium.dissolved_gas =
        dissolved != nullptr ? read_tables(source, *dissolved, region + 1).back().curve(1) : Curve{{0}, {0}};
  }
}

}  // namespace fluvia::reservoir
