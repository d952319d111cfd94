#include <fmt/core.h>

#include <algorithm>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

void read_equilibria(const Source& source, const Keyword& keyword, Case& model) {
  const units::System& unit = source.units;
  const int count = source.count("EQLDIMS", 1);
  const std::vector<const Record*> records = region_records(keyword, count);
  for (const Record& record : keyword.records) {
    if (&record - keyword.records.data() >= count && !record.empty()) {
      record.fail(fmt::format("there are more records than the {} regions of EQLDIMS", count));
    }
  }
  for (int region = 0; region < count; ++region) {
    const Record& record = *records[region];
    const auto against_depth = [&](const char* name, double value_unit) {
      const Keyword* const tables = source.find(name);
      return tables == nullptr ? Curve{}
                               : read_tables(*tables, region + 1, {unit.length, value_unit}).back().curve(1);
    };
    Equilibrium& state = model.initial.equilibria.emplace_back();
    state.datum_depth = record.number(1, 0) * unit.length;
    state.datum_pressure = record.number(2) * unit.pressure;
    if (state.datum_pressure <= 0) record.fail("the pressure in item 2 must be positive");
    state.water_contact = record.number(3, 0) * unit.length;
    state.water_contact_capillary_pressure = record.number(4, 0) * unit.pressure;
    state.gas_contact = record.number(5, 0) * unit.length;
    state.gas_contact_capillary_pressure = record.number(6, 0) * unit.pressure;
    state.accuracy = record.integer(9, -5);
    if (record.integer(7, 0) > 0 && model.dissolved_gas) {
      state.dissolved_gas = against_depth("RSVD", unit.gas_oil_ratio());
      if (state.dissolved_gas.x.empty()) state.bubble_point = against_depth("PBVD", unit.pressure);
      if (state.dissolved_gas.x.empty() && state.bubble_point.x.empty())
        record.fail("item 7 asks for RSVD or PBVD");
    }
    if (record.integer(8, 0) > 0 && model.vaporised_oil) {
      state.vaporised_oil = against_depth("RVVD", unit.oil_gas_ratio());
      if (state.vaporised_oil.x.empty()) state.dew_point = against_depth("PDVD", unit.pressure);
      if (state.vaporised_oil.x.empty() && state.dew_point.x.empty())
        record.fail("item 8 asks for RVVD or PDVD");
    }
    if (!model.composition) {
      record.ignore({10, 11});
      continue;
    }
    const int kind = record.integer(10, 1);
    if (kind < 1 || kind > 3) record.fail("item 10 must be 1, 2 or 3");
    if (kind > 1) state.given_phase = kind == 2 ? gas : oil;
    state.keeps_pressure = record.integer(11, 0) == 1;
  }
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
  for (const Record* record : source.records("THPRES")) {
    if (!is_on) record->fail("it needs THPRES among the EQLOPTS of RUNSPEC");
    const int from = record->integer(1) - 1;
    const int to = record->integer(2) - 1;
    if (std::min(from, to) < 0 || std::max(from, to) >= count)
      record->fail(fmt::format("the regions run from 1 to {}", count));
    pressures[{from, to}] =
        record->has(3) ? std::optional(record->number(3) * source.units.pressure) : std::nullopt;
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
