#include <fmt/core.h>

#include <algorithm>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

/// Empty if the deck lacks the keyword.
Curve against_depth(const Source& source, const char* keyword, int region) {
  const Keyword* const tables = source.find(keyword);
  return tables == nullptr ? Curve{} : read_tables(source, *tables, region + 1).back().curve(1);
}

Equilibrium read_equilibrium(const Source& source, const NamedRecord& record, int region, const Case& model) {
  Equilibrium state;
  state.datum_depth = record.number("depth");
  state.datum_pressure = record.number("pressure");
  if (state.datum_pressure <= 0) record.record().fail("the pressure in item 2 must be positive");
  state.water_contact = record.number("water_contact");
  state.water_contact_capillary_pressure = record.number("water_capillary_pressure");
  state.gas_contact = record.number("gas_contact");
  state.gas_contact_capillary_pressure = record.number("gas_capillary_pressure");
  state.accuracy = record.integer("accuracy");
  if (record.integer("has_dissolved_gas_table") > 0 && model.dissolved_gas) {
    state.dissolved_gas = against_depth(source, "RSVD", region);
    if (state.dissolved_gas.x.empty()) state.bubble_point = against_depth(source, "PBVD", region);
    if (state.dissolved_gas.x.empty() && state.bubble_point.x.empty())
      record.fail("has_dissolved_gas_table", "asks for RSVD or PBVD");
  }
  if (record.integer("has_vaporised_oil_table") > 0 && model.vaporised_oil) {
    state.vaporised_oil = against_depth(source, "RVVD", region);
    if (state.vaporised_oil.x.empty()) state.dew_point = against_depth(source, "PDVD", region);
    if (state.vaporised_oil.x.empty() && state.dew_point.x.empty())
      record.fail("has_vaporised_oil_table", "asks for RVVD or PDVD");
  }
  if (!model.composition) {
    record.ignore("given_phase");
    record.ignore("keeps_pressure");
    return state;
  }
  const int kind = record.integer("given_phase");
  if (kind < 1 || kind > 3) record.fail("given_phase", "must be 1, 2 or 3");
  if (kind > 1) state.given_phase = kind == 2 ? gas : oil;
  state.keeps_pressure = record.integer("keeps_pressure") == 1;
  return state;
}

void read_equilibria(const Source& source, const Keyword& keyword, Case& model) {
  const int count = source.count("EQLDIMS", 1);
  const std::vector<NamedRecord> records = region_records(source, keyword, count);
  for (const Record& record : std::span(keyword.records).subspan(count)) {
    if (!record.empty())
      record.fail(fmt::format("there are more records than the {} regions of EQLDIMS", count));
  }
  for (int region = 0; region < count; ++region)
    model.initial.equilibria.push_back(read_equilibrium(source, records[region], region, model));
}

void read_explicit_state(const Source& source, CellArrays& arrays, Case& model) {
  if (!arrays.has("PRESSURE"))
    source.fail("the SOLUTION section needs EQUIL, or PRESSURE with the saturations");
  const units::System& unit = source.units;
  const std::vector<int>& cells = model.grid.cartesian_index;
  InitialState& state = model.initial;
  state.pressure = arrays.gather("PRESSURE", cells, unit.pressure, 1e-30);
  // One saturation may be left out: it is what the others leave.
  const PerPhase<std::string> names{"SWAT", "SOIL", "SGAS"};
  int rest = model.phases[oil] ? oil : model.phases[gas] ? gas : water;
  for (const Phase phase : {gas, water, oil}) {
    if (model.phases[phase] && !arrays.has(names[phase])) rest = phase;
  }
  if (model.composition && (!model.phases[water] || arrays.has(names[water])))
    rest = oil;  // The flash divides oil and gas.
  PerPhase<std::vector<double>> saturation;
  saturation[rest].assign(cells.size(), 1);
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!model.phases[phase] || phase == rest || (model.composition && phase == gas && rest == oil)) continue;
    saturation[phase] = arrays.gather(names[phase], cells, 1, 0, 1);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      double& left = saturation[rest][cell];
      arrays.check(names[phase], cells[cell], saturation[phase][cell], 0, left + 1e-6);
      left = std::max(left - saturation[phase][cell], 0.0);
    }
  }
  state.water_saturation = std::move(saturation[water]);
  state.gas_saturation = std::move(saturation[gas]);
  if (model.dissolved_gas) state.dissolved_gas = arrays.gather("RS", cells, unit.gas_oil_ratio());
  if (model.vaporised_oil) state.vaporised_oil = arrays.gather("RV", cells, unit.oil_gas_ratio());
}

void read_thresholds(const Source& source, InitialState& state) {
  bool is_on = false;
  bool is_reversible = true;
  for (const Record* options : source.records("EQLOPTS")) {
    for (int item = 1; item <= options->size(); ++item) {
      is_on |= options->word(item, "") == "THPRES";
      is_reversible &= !options->word(item, "").starts_with("IRREVER");
      options->accept(item, {"THPRES", "IRREVERS"});
    }
  }
  std::map<std::pair<int, int>, std::optional<double>> pressures;
  const int count = source.count("EQLDIMS", 1);
  for (const NamedRecord& record : records_of(source, "THPRES")) {
    if (!is_on) record.record().fail("it needs THPRES among the EQLOPTS of RUNSPEC");
    const int from = record.integer("from") - 1;
    const int to = record.integer("to") - 1;
    if (std::min(from, to) < 0 || std::max(from, to) >= count)
      record.record().fail(fmt::format("the regions run from 1 to {}", count));
    pressures[{from, to}] = record.given("pressure");
    if (is_reversible) {
      pressures[{to, from}] = pressures[{from, to}];
    } else {
      pressures.try_emplace({to, from}, 0.0);
    }
  }
  for (const auto& [pair, pressure] : pressures)
    state.thresholds.push_back({pair.first, pair.second, pressure});
}

}  // namespace

void read_initial_state(Source& source, CellArrays& arrays, Case& model) {
  arrays.read(Section::solution);
  read_thresholds(source, model.initial);
  if (arrays.has("PRESLIM"))
    model.reporting.pressure_limits =
        arrays.gather("PRESLIM", model.grid.cartesian_index, source.units.pressure, 1e-30);
  const Keyword* const equilibrium = source.find("EQUIL");
  if (equilibrium == nullptr && source.find("RESTART") == nullptr) {
    if (arrays.has("SWATINIT")) source.note("Skipped SWATINIT: it acts only with EQUIL");
    return read_explicit_state(source, arrays, model);
  }
  for (const std::string& name : words("PRESSURE SWAT SOIL SGAS RS RV RSW RVW")) {
    if (!arrays.has(name)) continue;
    (equilibrium != nullptr ? equilibrium : source.find("RESTART"))
        ->fail(fmt::format("and {} both set the initial state; keep one", name));
  }
  if (equilibrium != nullptr) read_equilibria(source, *equilibrium, model);
  if (arrays.has("SWATINIT"))
    model.initial.imposed_water = arrays.gather("SWATINIT", model.grid.cartesian_index, 1, 0, 1.001);
}

}  // namespace fluvia::reservoir
