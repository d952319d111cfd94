#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/physics/cubic_eos.hpp"
#include "reservoir/physics/features.hpp"

namespace fluvia::reservoir {

namespace {

void read_components(const Source& source, Composition& mixture, int count) {
  const units::System& unit = source.units;
  const bool soave = mixture.equation == Composition::Equation::soave_redlich_kwong;
  mixture.components.assign(
      count, {.omega_a = soave ? 0.42748023 : 0.45723553, .omega_b = soave ? 0.08664035 : 0.07779607});
  const auto take = [&](const Keyword* keyword, double Component::*member, double size, bool positive) {
    if (keyword == nullptr) return false;
    const std::vector<double> values = exact_numbers(*keyword, count, size);
    if (positive && std::ranges::min(values) <= 0) keyword->fail("must be positive for every component");
    for (int i = 0; i < count; ++i) mixture.components[i].*member = values[i];
    return true;
  };
  take(&source.require("TCRIT", "for COMPS"), &Component::critical_temperature, unit.degree(), true);
  take(&source.require("PCRIT", "for COMPS"), &Component::critical_pressure, unit.pressure, true);
  take(&source.require("MW", "for COMPS"), &Component::molar_mass, 1e-3, true);
  take(&source.require("ACF", "for COMPS"), &Component::acentric_factor, 1, false);
  take(source.find("OMEGAA"), &Component::omega_a, 1, true);
  take(source.find("OMEGAB"), &Component::omega_b, 1, true);
  take(source.find("SSHIFT"), &Component::shift, 1, false);
  for (const std::string& name : words("VCRITVIS ZCRITVIS VCRIT ZCRIT")) {
    const bool is_volume = name[0] == 'V';
    if (!take(source.find(name), &Component::critical_volume,
              is_volume ? unit.length * unit.area() / unit.mole() : 1, true))
      continue;
    for (Component& c : mixture.components)
      c.critical_volume *= is_volume ? 1 : gas_constant * c.critical_temperature / c.critical_pressure;
    return;
  }
  source.fail("the viscosity of COMPS needs VCRIT or ZCRIT");
}

void read_initial_composition(const Source& source, Composition& mixture, int count) {
  const int regions = source.count("EQLDIMS", 1);
  std::vector<double> units(1 + count, 1);
  units[0] = source.units.length;
  std::vector<Table> tables;
  if (const Keyword* const uniform = source.find("ZI")) {
    std::vector<double> row = exact_numbers(*uniform, count, 1);
    row.insert(row.begin(), 0);
    tables.assign(regions, make_table("ZI", uniform->where, row, units));
  } else {
    tables = read_tables(source.require("ZMFVD", "or ZI for COMPS"), regions, units);
  }
  for (const Table& table : tables) {
    std::vector<Curve>& curves = mixture.against_depth.emplace_back();
    for (int i = 1; i <= count; ++i) {
      table.require_range(i, 0, 1);
      curves.push_back(table.curve(i));
    }
    for (std::size_t row = 0; row < table.columns[0].size(); ++row) {
      double sum = 0;
      for (const Curve& curve : curves) sum += curve.y[row];
      if (std::abs(sum - 1) > 1e-3)
        table.fail(fmt::format("the mole fractions of row {} add up to {:.6g}, not 1", row + 1, sum));
    }
  }
}

void read_one_temperature(const Source& source, Composition& mixture) {
  for (const std::string& name : words("RTEMPVD TEMPVD TEMPI")) {
    if (const Keyword* const keyword = source.find(name))
      keyword->fail("needs THERMAL in RUNSPEC; else give RTEMP");
  }
  mixture.temperature =
      source.units.kelvin(exact_numbers(source.require("RTEMP", "for COMPS"), 1, 1).front());
}

/// What heat and diffusion need of each component.
void read_transport(const Source& source, Case& model) {
  const units::System& unit = source.units;
  std::vector<Component>& components = model.composition->components;
  const auto take = [&](const Keyword* keyword, double Component::*member, double size, double least) {
    if (keyword == nullptr) return;
    const std::vector<double> values = exact_numbers(*keyword, std::ssize(components), size);
    if (std::ranges::min(values) < least)
      keyword->fail(least > 0 ? "must be positive for every component" : "cannot be negative");
    for (std::size_t i = 0; i < values.size(); ++i) components[i].*member = values[i];
  };
  if (model.thermal) {
    const double by_mass = as::heat_by_mass(1, unit);
    take(&source.require("SPECHG", "for COMPS with THERMAL"), &Component::specific_heat, by_mass, 1e-30);
    take(source.find("SPECHH"), &Component::specific_heat_slope, by_mass / unit.degree(), -unlimited);
  }
  model.composition->diffuses = source.find("DIFFUSE") != nullptr;
  if (!model.composition->diffuses) return;
  if (source.find("DIFFCOIL") == nullptr) source.require("DIFFCGAS", "or DIFFCOIL for DIFFUSE");
  take(source.find("DIFFCOIL"), &Component::diffusivity_in_oil, as::diffusivity(1, unit), 0);
  take(source.find("DIFFCGAS"), &Component::diffusivity_in_gas, as::diffusivity(1, unit), 0);
}

void read_k_values(const Source& source, Composition& mixture, int count) {
  std::vector<double> units(1 + count, 1);
  units[0] = source.units.pressure;
  const Table table = read_tables(source.require("KVTABLE", "for KVALUES"), 1, units).front();
  for (int column = 0; column <= count; ++column) table.require_range(column, 1e-30, 1e30);
  for (int i = 1; i <= count; ++i) mixture.k_values.push_back(table.curve(i));
}

Conditions read_conditions(const NamedRecord& record, const Conditions& fallback) {
  const Conditions given{.temperature = record.given("temperature").value_or(fallback.temperature),
                         .pressure = record.given("pressure").value_or(fallback.pressure)};
  if (given.temperature <= 0 || given.pressure <= 0)
    record.record().fail("the absolute temperature and the pressure must be positive");
  return given;
}

}  // namespace

void read_composition(const Source& source, Case& model) {
  Composition& mixture = *model.composition;
  const Record& size = source.find("COMPS")->record();
  const int count = size.integer(1);
  if (count < 2 || count > max_hydrocarbons)
    size.fail(fmt::format("there can be 2 to {} components", max_hydrocarbons));
  for (const Record* record : source.records("NCOMPS")) record->accept(1, count);
  for (const Record* record : source.records("EOS")) {
    if (record->choice(1, {"PR", "SRK"}, 0) == 1)
      mixture.equation = Composition::Equation::soave_redlich_kwong;
  }
  if (source.find("PRCORR") != nullptr && mixture.equation == Composition::Equation::peng_robinson)
    mixture.equation = Composition::Equation::peng_robinson_1978;
  const Keyword* const names = source.find("CNAMES");
  for (int i = 1; i <= count; ++i)
    mixture.names.push_back(names != nullptr ? names->record().text(i) : fmt::format("component_{}", i));
  read_components(source, mixture, count);
  mixture.interaction.resize(static_cast<std::size_t>(count) * count);
  if (const Keyword* const keyword = source.find("BIC")) {
    const std::vector<double> triangle = exact_numbers(*keyword, count * (count - 1) / 2, 1);
    for (int i = 1, next = 0; i < count; ++i) {
      for (int j = 0; j < i; ++j)
        mixture.interaction[i * count + j] = mixture.interaction[j * count + i] = triangle[next++];
    }
  }
  if (const Keyword* const keyword = source.find("LBCCOEF"))
    std::ranges::copy(exact_numbers(*keyword, 5, 1), mixture.viscosity_coefficients.begin());
  if (!model.thermal) read_one_temperature(source, mixture);
  read_transport(source, model);
  for (const NamedRecord& record : records_of(source, "STCOND"))
    mixture.standard = read_conditions(record, {});
  for (const NamedRecord& record : records_of(source, "FIELDSEP")) {
    if (record.integer("stage") != std::ssize(mixture.separators) + 1)
      record.record().fail("the stages count from 1, in order");
    mixture.separators.push_back(read_conditions(record, mixture.standard));
  }
  if (mixture.separators.empty()) mixture.separators.push_back(mixture.standard);
  if (source.find("KVALUES") != nullptr) read_k_values(source, mixture, count);
  read_initial_composition(source, mixture, count);
}

}  // namespace fluvia::reservoir
