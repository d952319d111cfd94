#include "reservoir/deck/layouts.hpp"

namespace fluvia::reservoir {
namespace {

std::vector<Item> between_cells(const Item& value) {
  return {{"i1"},
          {"j1"},
          {"k1"},
          {"i2"},
          {"j2"},
          {"k2"},
          value,
          only("saturation_table_forwards", 0),
          only("saturation_table_backwards", 0),
          only("pvt_table_forwards", 0),
          only("pvt_table_backwards", 0)};
}

}  // namespace

// Those of RUNSPEC, GRID and EDIT.
std::vector<KeywordLayout> grid_layouts() {
  const Item region_set =
      derived("region_set", as::number, "M; F if there is a FLUXNUM and GRIDOPTS counts no MULTNUM");
  // clang-format off
  return {
      {"ENDSCALE", {only_as("directions", "NODIR DIRECT"), only_as("reversal", "REVERS IRREVERS"),
                    ignored("tables_against_depth"), ignored("rows"), only("option", 0)}},
      {"ROCKCOMP", {only_as("reversal", "REVERS IRREVERS"), {"tables", as::number, 1},
                    one_of("water_induced", "NO YES"), derived("model", as::number, "none is supported"), only("exponent", 0)}},
      {"UDQPARAM", {{"seed", as::number, 1}, ignored("range"), {"undefined", as::number, 0},
                    {"tolerance", as::number, 1e-4}}},
      {"PINCH", {{"thickness", as::length, 0.001}, one_of("small_cells", "GAP NOGAP"),
                 {"greatest_gap", as::length, 1e20}, one_of("transmissibility", "TOPBOT ALL"),
                 one_of("multiplier", "TOP ALL")}},
      {"JFUNC", {one_of("curves", "BOTH WATER GAS"), {"water_tension", as::surface_tension},
                 {"gas_tension", as::surface_tension}, {"porosity_power", as::number, 0.5},
                 {"permeability_power", as::number, 0.5}, one_of("direction", "XY X Y Z")}},
      {"FAULTS", joined({{{"name"}}, box_and_side()})},
      {"BCCON", joined({{{"number"}}, box_and_side()})},
      {"MULTFLT", {{"faults"}, {"factor", as::number, 1},
                   derived("diffusion_factor", as::number, "skipped; only 1 with DIFFUSE")}},
      {"MULTREGT", {derived("from", as::number, "every region"), derived("to", as::number, "every region"),
                    {"factor", as::number, 1}, one_of("directions", "XYZ X Y Z XY YZ XZ"),
                    one_of("connections", "ALL NNC NONNC NOAQUNNC"), region_set}},
      {"MULTREGP", {{"region"}, {"factor", as::number, 1}, region_set}},
      {"NNC EDITNNCR", between_cells({"transmissibility", as::transmissibility, 0})},
      {"EDITNNC", between_cells({"factor", as::number, 1})},
      {"AQUNUM", {{"aquifer"}, {"i"}, {"j"}, {"k"}, {"area", as::area}, {"length", as::length},
                  derived("porosity", as::number, "the cell's"), {"permeability", as::permeability},
                  derived("depth", as::length, "the cell's"), derived("pressure", as::pressure, "in equilibrium"),
                  derived("pvt_table", as::number, "the cell's"),
                  derived("saturation_table", as::number, "the cell's")}},
      {"AQUCON", joined({{{"aquifer"}}, box_and_side(),
                         {{"factor", as::number, 1}, {"by_face_area", as::number, 0},
                          one_of("inner_faces", "NO YES"), ignored("vertical_equilibrium_1"),
                          ignored("vertical_equilibrium_2")}})},
      {"ROCKPROP", {{"type"}, derived("temperature", as::temperature, "that of the cells at the start"),
                    {"conductivity", as::conductivity}, {"heat_capacity", as::heat_by_volume},
                    only_as("depends_on_temperature", "N NO"), only_as("method", "V")}},
      {"ROCKCON", joined({{{"type"}}, box_and_side(), {derived("area", as::area, "the face's")}})},
  };
  // clang-format on
}

}  // namespace fluvia::reservoir
