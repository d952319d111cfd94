#include "reservoir/deck/layouts.hpp"

namespace fluvia::reservoir {

// Those of SOLUTION.
std::vector<KeywordLayout> solution_layouts() {
  const Item depth{"depth", as::length};
  const Item aquifer_pressure = derived("pressure", as::pressure, "in equilibrium");
  const Item pvt_table{"pvt_table", as::number, 1};
  const Item salinity = derived("salinity", as::concentration, "that of its cells; only 0 without BRINE");
  const Item aquifer_temperature = derived("temperature", as::temperature, "that of its cells");
  // clang-format off
  return {
      {"EQUIL", {{"depth", as::length, 0}, {"pressure", as::pressure},
                 {"water_contact", as::length, 0}, {"water_capillary_pressure", as::pressure, 0},
                 {"gas_contact", as::length, 0}, {"gas_capillary_pressure", as::pressure, 0},
                 {"has_dissolved_gas_table", as::number, 0}, {"has_vaporised_oil_table", as::number, 0},
                 {"accuracy", as::number, -5}, {"given_phase", as::number, 1}, {"keeps_pressure", as::number, 0}}},
      {"RSVD RSWVD", {depth, {"dissolved_gas", as::gas_oil_ratio}}},
      {"RVVD", {depth, {"vaporised_oil", as::oil_gas_ratio}}},
      {"PBVD PDVD", {depth, {"saturation_pressure", as::pressure}}},
      {"RTEMPVD TEMPVD", {depth, {"temperature", as::temperature}}},
      {"THPRES", {{"from"}, {"to"}, derived("pressure", as::pressure, "the greatest drop at the start")}},
      {"AQUCT", {{"aquifer"}, depth, aquifer_pressure, {"permeability", as::permeability},
                 {"porosity", as::number, 1}, {"compressibility", as::compressibility}, {"radius", as::length},
                 {"thickness", as::length}, {"angle_in_degrees", as::number, 360}, pvt_table,
                 {"influence_table", as::number, 1}, salinity, aquifer_temperature}},
      {"AQUFETP", {{"aquifer"}, depth, aquifer_pressure, {"volume", as::liquid_volume},
                   {"compressibility", as::compressibility}, {"productivity", as::productivity}, pvt_table,
                   salinity, aquifer_temperature}},
      {"AQUANCON", joined({{{"aquifer"}}, box_and_side(),
                           {derived("area", as::area, "the face's"), {"factor", as::number, 1},
                            one_of("inner_faces", "NO YES")}})},
      {"FIELDSEP", {{"stage"}, derived("temperature", as::temperature, "that of STCOND"),
                    derived("pressure", as::pressure, "that of STCOND"), only("liquid_goes_to", 0),
                    only("vapour_goes_to", 0)}},
  };
  // clang-format on
}

}  // namespace fluvia::reservoir
