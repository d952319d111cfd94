#include "reservoir/output/requested_fields.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "reservoir/model/names.hpp"

namespace fluvia::reservoir {
namespace {

using Values = std::vector<double>;

/// A field, with the mnemonics that ask for it.
struct Offered {
  std::string mnemonics;
  RequestedField field;
};

CellField of_phase(CellField of_water, Phase phase) { return CellField{static_cast<int>(of_water) + phase}; }

auto sampled(CellField field) {
  return [field](const Readings& now) { return now.cell_values(field, {}); };
}

template <class First, class Second, class Combine>
auto combined(First first, Second second, Combine combine) {
  return [=](const Readings& now) {
    Values values = first(now);
    std::ranges::transform(values, second(now), values.begin(), combine);
    return values;
  };
}

/// The surface volume of a phase's own component in it.
auto free_volume(Phase phase) {
  return combined(sampled(CellField::pore_volume),
                  combined(sampled(of_phase(CellField::water_saturation, phase)),
                           sampled(of_phase(CellField::water_shrinkage, phase)), std::multiplies()),
                  std::multiplies());
}

void offer_phase(const Case& model, Phase phase, std::vector<Offered>& all) {
  const std::string letter(1, "WOG"[phase]);
  const std::string name = std::array{"WAT", "OIL", "GAS"}[phase];
  all.push_back(
      {"ALLPROPS KR" + letter,
       {name + "KR", Measure::none, sampled(of_phase(CellField::water_relative_permeability, phase))}});
  all.push_back({"ALLPROPS DEN DEN" + letter,
                 {name + "_DEN", Measure::density, sampled(of_phase(CellField::water_density, phase))}});
  all.push_back({"ALLPROPS VISC V" + name,
                 {name + "_VISC", Measure::viscosity, sampled(of_phase(CellField::water_viscosity, phase))}});
  if (model.composition) return;
  all.push_back({"ALLPROPS B" + letter,
                 {"B" + letter, phase == gas ? Measure::gas_volume_factor : Measure::none,
                  [phase](const Readings& now) {
                    Values values = now.cell_values(of_phase(CellField::water_shrinkage, phase), {});
                    for (double& value : values) value = 1 / value;
                    return values;
                  }}});
  const Phase liquid = model.storage && model.phases[water] ? water : oil;
  RequestedField in_place{"FIP" + name, phase == gas ? Measure::gas_volume : Measure::liquid_volume,
                          free_volume(phase)};
  if (model.phases[liquid] && model.phases[gas] && (phase == gas || phase == liquid)) {
    const auto held = combined(free_volume(phase == gas ? liquid : gas),
                               sampled(phase == gas ? CellField::dissolved_gas : CellField::vaporised_oil),
                               std::multiplies());
    in_place.values = combined(free_volume(phase), held, std::plus());
  }
  all.push_back({"FIP SFIP", in_place});
}

std::vector<Offered> offered_fields(const Case& model) {
  using enum CellField;
  std::vector<Offered> all{{"RPORV PORV", {"RPORV", Measure::reservoir_volume, sampled(pore_volume)}}};
  for (const Phase phase : {water, oil, gas}) {
    if (model.phases[phase]) offer_phase(model, phase, all);
  }
  const auto difference = [](CellField high, CellField low) {
    return combined(sampled(high), sampled(low), std::minus());
  };
  const bool dissolves = model.dissolved_gas || (model.storage && model.storage->dissolves);
  // Under DRSDT or VAPPARS the limit is not that of saturation.
  if (dissolves && !model.capacity.limits_dissolution && !model.capacity.hinders_dissolution) {
    const std::string name = model.phases[oil] ? "RSSAT" : "RSWSAT";
    all.push_back({name, {name, Measure::gas_oil_ratio, sampled(dissolved_gas_limit)}});
  }
  if (model.phases[oil]) all.push_back({"SOIL", {"SOIL", Measure::none, sampled(oil_saturation)}});
  if (model.phases[water]) all.push_back({"PWAT", {"PWAT", Measure::pressure, sampled(water_pressure)}});
  if (model.phases[gas]) all.push_back({"PGAS", {"PGAS", Measure::pressure, sampled(gas_pressure)}});
  if (model.phases[oil] && model.phases[water])
    all.push_back({"PCOW", {"PCOW", Measure::pressure, difference(pressure, water_pressure)}});
  if (model.phases[oil] && model.phases[gas])
    all.push_back({"PCOG", {"PCOG", Measure::pressure, difference(gas_pressure, pressure)}});
  if (!model.phases[oil] && model.phases[gas] && model.phases[water])
    all.push_back({"PCGW", {"PCGW", Measure::pressure, difference(gas_pressure, water_pressure)}});
  return all;
}

}  // namespace

std::vector<RequestedField> requested_fields(const Case& model) {
  std::vector<RequestedField> fields;
  const auto is_wanted = [&](const std::string& mnemonic) {
    return model.reporting.more_fields.contains(mnemonic);
  };
  for (Offered& offered : offered_fields(model)) {
    if (std::ranges::any_of(words(offered.mnemonics), is_wanted)) fields.push_back(std::move(offered.field));
  }
  return fields;
}

std::string note_on_unwritten_fields(const Case& model) {
  std::set<std::string> unwritten = model.reporting.more_fields;
  // A file has these anyway, if the model has them.
  for (const std::string& name :
       words("PRES PRESSURE POIL SWAT SGAS RS RV RSW RVW TEMP SOMAX SGMAX ZMF NORST RESTART WELLS"))
    unwritten.erase(name);
  for (const Module& module : model.modules) {
    unwritten.erase(module.field_name);
    for (const Module::Shown& shown : module.shown) unwritten.erase(shown.field_name);
  }
  for (const Offered& offered : offered_fields(model)) {
    for (const std::string& mnemonic : words(offered.mnemonics)) unwritten.erase(mnemonic);
  }
  return unwritten.empty()
             ? ""
             : "These fields of RPTRST are not written: " + join({unwritten.begin(), unwritten.end()}, ", ");
}

}  // namespace fluvia::reservoir
