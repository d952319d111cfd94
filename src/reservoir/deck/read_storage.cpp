#include <algorithm>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {

void read_storage(Source& source, CellArrays& arrays, Case& model) {
  const units::System& unit = source.units;
  Storage& storage = *model.storage;
  if (model.properties.pvt.size() > 1)
    source.fail("CO2STORE and H2STORE have one PVT region; see item 2 of TABDIMS");
  for (const Record* record : source.records("SALINITY")) {
    storage.molality = record->number(1, 0);
    if (storage.molality < 0 || storage.molality > 6) record->fail("the molality must lie between 0 and 6");
  }
  // The enthalpies are those of the pure components, whatever the salt and the mixture.
  for (const Record* record : source.records("THCO2MIX")) {
    for (int item = 1; item <= 3; ++item) record->accept(item, {"NONE"});
  }
  if (source.find("DIFFUSE") != nullptr) {
    const auto coefficient = [&](const char* name) {
      const Record& record = source.require(name, "for DIFFUSE").record();
      if (record.number(1) < 0) record.fail("item 1 cannot be negative");
      record.accept(2, record.number(1));  // Two components diffuse through each other at one rate.
      return record.number(1) * unit.area() / unit.time;
    };
    storage.diffusivity = {coefficient("DIFFAWAT"), coefficient("DIFFAGAS")};
  }
  if (arrays.has("DISPERC")) {
    storage.dispersivity = arrays.gather("DISPERC", model.grid.cartesian_index, unit.length);
    if (std::ranges::max(storage.dispersivity) == 0) storage.dispersivity.clear();
  }
  if (!model.phases[water]) return;
  const Keyword* const dissolved = source.find("RSVD");
  for (int region = 0; region < std::ssize(model.initial.equilibria); ++region) {
    Equilibrium& equilibrium = model.initial.equilibria[region];
    // The gas rests on its solvent, which is the water here.
    equilibrium.gas_contact = equilibrium.water_contact;
    equilibrium.gas_contact_capillary_pressure = equilibrium.water_contact_capillary_pressure;
    // Brine starts without gas, unless RSVD gives it some.
    equilibrium.dissolved_gas =
        dissolved != nullptr
            ? read_tables(*dissolved, region + 1, {unit.length, unit.gas_oil_ratio()}).back().curve(1)
            : Curve{{0}, {0}};
  }
}

}  // namespace fluvia::reservoir
