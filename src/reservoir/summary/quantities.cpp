#include "reservoir/summary/quantities.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/calendar.hpp"

namespace fluvia::reservoir {
namespace {

constexpr std::string_view phase_letters = "WOG";

template <class Value>
std::optional<Value> look_up(const std::map<std::string, Value>& table, const std::string& name) {
  const auto found = table.find(name);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

Measure surface_measure(char fluid, bool is_rate) {
  if (fluid == 'V') return is_rate ? Measure::reservoir_rate : Measure::reservoir_volume;
  if (fluid == 'G') return is_rate ? Measure::gas_rate : Measure::gas_volume;
  return is_rate ? Measure::liquid_rate : Measure::liquid_volume;
}

/// W, O or G, L for liquid, or V for all in the reservoir.
double amount(const Flows& flows, char fluid) {
  if (fluid == 'L') return flows.surface[water] + flows.surface[oil];
  if (fluid == 'V') return flows.reservoir[water] + flows.reservoir[oil] + flows.reservoir[gas];
  return flows.surface[phase_letters.find(fluid)];
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

std::optional<Quantity<Streams>> ratio_quantity(const std::string& name) {
  struct Ratio {
    char above;
    char below;
    Measure measure;
  };
  const auto ratio = look_up<Ratio>({{"WCT", {'W', 'L', Measure::none}},
                                     {"WOR", {'W', 'O', Measure::none}},
                                     {"GOR", {'G', 'O', Measure::gas_oil_ratio}},
                                     {"GLR", {'G', 'L', Measure::gas_oil_ratio}},
                                     {"OGR", {'O', 'G', Measure::oil_gas_ratio}},
                                     {"WGR", {'W', 'G', Measure::oil_gas_ratio}}},
                                    name.substr(0, 3));
  if (!ratio || (name.size() > 3 && name.substr(3) != "H")) return std::nullopt;
  return Quantity<Streams>{ratio->measure, [ratio, observed = name.size() > 3](const Streams& streams) {
                             const Flows& rate =
                                 (observed ? streams.observed_produced : streams.produced).rate;
                             const double below = amount(rate, ratio->below);
                             return below > 0 ? amount(rate, ratio->above) / below : 0;
                           }};
}

/// The gas that a group sells, consumes or imports.
std::optional<Quantity<GroupResult>> gas_flow_quantity(const std::string& name) {
  if (name.empty() || !is_one_of(name.back(), "RT")) return std::nullopt;
  const auto flow = look_up<std::function<GasFlow(const GroupResult&)>>({{"GS", &GroupResult::sold},
                                                                         {"SG", &GroupResult::sold},
                                                                         {"GC", &GroupResult::consumed},
                                                                         {"GIM", &GroupResult::imported}},
                                                                        name.substr(0, name.size() - 1));
  if (!flow) return std::nullopt;
  const bool is_rate = name.back() == 'R';
  return Quantity<GroupResult>{surface_measure('G', is_rate), [=](const GroupResult& group) {
                                 return is_rate ? (*flow)(group).rate : (*flow)(group).total;
                               }};
}

double control_code(const WellResult& well) {
  constexpr std::array<int, control_count> codes{2, 1, 3, 4, 5, 7, 6, -1};
  return well.status == WellStatus::open ? codes[well.control] : 0;
}

}  // namespace

std::optional<Quantity<Streams>> stream_quantity(const std::string& name) {
  if (name.size() < 3 || name.size() > 4) return std::nullopt;
  if (name == "GLIR")
    return Quantity<Streams>{Measure::gas_rate, [](const Streams& all) { return all.lift_gas.rate; }};
  if (name == "GLIT")
    return Quantity<Streams>{Measure::gas_volume, [](const Streams& all) { return all.lift_gas.total; }};
  if (!is_one_of(name[0], "WOGLV") || !is_one_of(name[1], "PI") || !is_one_of(name[2], "RT"))
    return ratio_quantity(name);
  const char fluid = name[0];
  const char part = name.size() == 4 ? name[3] : ' ';
  const bool produced = name[1] == 'P';
  const bool is_split = is_one_of(part, "FS") && is_one_of(fluid, "OG") && produced;
  if (part != ' ' && !is_split && !(part == 'H' && fluid != 'V')) return std::nullopt;
  const auto stream = part == 'H' ? (produced ? &Streams::observed_produced : &Streams::observed_injected)
                                  : (produced ? &Streams::produced : &Streams::injected);
  const auto kind = name[2] == 'R' ? &Stream::rate : &Stream::total;
  return Quantity<Streams>{
      surface_measure(fluid, name[2] == 'R'), [=](const Streams& streams) {
        const Flows& flows = streams.*stream.*kind;
        const double in_solution = fluid == 'G' ? flows.dissolved_gas : flows.vaporised_oil;
        return part == 'S' ? in_solution : amount(flows, fluid) - (part == 'F' ? in_solution : 0);
      }};
}

double carrier_rate(const Case& model, int solute, const Streams& streams, bool produced) {
  const PerPhase<double>& rates = (produced ? streams.produced : streams.injected).rate.surface;
  if (solute >= model.solute_of_module(0))
    return rates[model.modules[solute - model.tracers.size()].carrier == water ? water : gas];
  const Tracer& tracer = model.tracers[solute];
  if (tracer.hydrocarbon < 0) return rates[tracer.carrier];
  const auto kind = produced ? &Solute::produced_rate : &Solute::injected_rate;
  const std::size_t in_oil = first_mole_tally + tracer.hydrocarbon;
  const double moles =
      streams.tallies[in_oil].*kind + streams.tallies[in_oil + model.composition->components.size()].*kind;
  return moles * model.composition->standard.molar_volume();
}

std::optional<Quantity<Streams>> solute_quantity(const Case& model, const std::string& name) {
  if (name.size() < 3 || !is_one_of(name[1], "PI") || !is_one_of(name[2], "RTC")) return std::nullopt;
  const char kind = name[2];
  const auto module = std::ranges::find_if(model.modules, [&](const Module& each) {
    return each.letter == name[0] && each.suffix == name.substr(3);
  });
  const auto tracer = std::ranges::find(model.tracers, name.substr(3), &Tracer::name);
  int index = 0;
  Measure measure = Measure::none;
  if (module != model.modules.end()) {
    index = model.solute_of_module(static_cast<int>(module - model.modules.begin()));
    measure = kind == 'R' ? Measure::mass_rate : Measure::mass;

    if (module->carrier == no_carrier) measure = surface_measure('G', kind == 'R');
    if (kind == 'C') measure = measure_of(*module);
  } else if (name[0] == 'T' && tracer != model.tracers.end()) {
    index = static_cast<int>(tracer - model.tracers.begin());
    if (kind != 'C') measure = surface_measure(phase_letters[tracer->carrier], kind == 'R');
  } else {
    return std::nullopt;
  }
  return Quantity<Streams>{measure, [=, &model, produced = name[1] == 'P'](const Streams& streams) {
                             const Solute& solute = streams.solutes[index];
                             if (kind == 'T') return produced ? solute.produced_total : solute.injected_total;
                             const double rate = produced ? solute.produced_rate : solute.injected_rate;
                             const double carrying = carrier_rate(model, index, streams, produced);
                             return kind == 'R' ? rate : carrying > 0 ? rate / carrying : 0;
                           }};
}

std::optional<Quantity<WellResult, Well>> well_quantity(const std::string& name) {
  using W = const WellResult&;
  using Entry = Quantity<WellResult, Well>;
  static const auto table = [] {
    const auto unless_shut = [](double WellResult::*pressure) {
      return Entry{Measure::pressure,
                   [=](W well, const Well&) { return well.status == WellStatus::shut ? 0 : well.*pressure; }};
    };
    std::map<std::string, Entry> all{
        {"BHP", unless_shut(&WellResult::bottom_hole_pressure)},
        {"THP", unless_shut(&WellResult::tubing_head_pressure)},
        {"BHPH", {Measure::pressure, [](W, const Well& well) { return well.observed_bottom_hole_pressure; }}},
        {"THPH", {Measure::pressure, [](W, const Well& well) { return well.observed_tubing_head_pressure; }}},
        {"MCTL", {Measure::none, [](W well, const Well&) { return control_code(well); }}},
        {"ALQ", {Measure::none, [](W well, const Well&) { return well.artificial_lift; }}},
        {"EFF", {Measure::none, [](W, const Well& well) { return well.efficiency; }}},
        {"EFFG", {Measure::none, [](W well, const Well&) { return well.efficiency; }}},
        {"STAT",
         {Measure::none,
          [](W now, const Well& well) {
            return now.status == WellStatus::open   ? 2 - well.producer
                   : now.status == WellStatus::shut ? 3
                                                    : 4;
          }}},
    };
    for (const Phase phase : {water, oil, gas}) {
      const std::string letter(1, phase_letters[phase]);
      const auto potential = [&](bool producer) {
        return Entry{
            surface_measure(letter[0], true),
            [=](W now, const Well& well) { return well.producer == producer ? now.potential[phase] : 0; },
            true};
      };
      all[letter + "PP"] = potential(true);
      all[letter + "PI"] = all[letter + "IP"] = potential(false);
      all["PI" + letter] = {phase == gas ? Measure::gas_index : Measure::liquid_index,
                            [=](W well, const Well&) { return well.productivity_index[phase]; }, true};
    }
    return all;
  }();
  if (const auto stream = stream_quantity(name)) {
    return Entry{stream->measure, [value = stream->value](W well, const Well&) { return value(well); }};
  }
  return look_up(table, name);
}

std::optional<Quantity<GroupResult>> group_quantity(const std::string& name) {
  using Entry = Quantity<GroupResult>;
  if (const auto stream = stream_quantity(name)) return Entry{stream->measure, stream->value};
  if (const auto flow = gas_flow_quantity(name)) return flow;
  if (name == "PR") return Entry{Measure::pressure, &GroupResult::node_pressure};
  if (name == "MCTP") {
    return Entry{Measure::none, [](const GroupResult& group) {
                   constexpr std::array<int, control_count> codes{2, 1, 3, 4, 5, 0, 0, -1};
                   return group.production_control ? codes[*group.production_control] : 0;
                 }};
  }
  if (name.size() != 3 || !is_one_of(name[0], phase_letters) || name[1] != 'P' || !is_one_of(name[2], "PI"))
    return std::nullopt;
  const auto potential =
      name[2] == 'P' ? &GroupResult::production_potential : &GroupResult::injection_potential;
  const std::size_t phase = phase_letters.find(name[0]);
  return Entry{surface_measure(name[0], true),
               [=](const GroupResult& group) { return (group.*potential)[phase]; }, true};
}

std::optional<Quantity<WellResult, Well>> well_count_quantity(const std::string& name) {
  const auto count = [](bool producers, bool only_flowing) {
    return Quantity<WellResult, Well>{Measure::none, [=](const WellResult& now, const Well& well) {
                                        return well.producer == producers &&
                                               (!only_flowing || now.status == WellStatus::open);
                                      }};
  };
  return look_up<Quantity<WellResult, Well>>({{"MWPR", count(true, true)},
                                              {"MWIN", count(false, true)},
                                              {"MWPT", count(true, false)},
                                              {"MWIT", count(false, false)}},
                                             name);
}

std::optional<Quantity<RegionResult>> region_quantity(const std::string& name) {
  using R = const RegionResult&;
  using enum Measure;
  static const std::map<std::string, Quantity<RegionResult>> table{
      {"PR", {pressure, &RegionResult::pressure}},
      {"PRH", {pressure, &RegionResult::pressure}},
      {"PRP", {pressure, &RegionResult::pore_volume_pressure}},
      {"RPV", {reservoir_volume, &RegionResult::pore_volume}},
      {"WPV", {reservoir_volume, [](R r) { return r.phase_volume[water]; }}},
      {"OPV", {reservoir_volume, [](R r) { return r.phase_volume[oil]; }}},
      {"GPV", {reservoir_volume, [](R r) { return r.phase_volume[gas]; }}},
      {"HPV", {reservoir_volume, [](R r) { return r.phase_volume[oil] + r.phase_volume[gas]; }}},
      {"WSAT", {none, [](R r) { return r.pore_volume > 0 ? r.phase_volume[water] / r.pore_volume : 0; }}},
      {"OSAT", {none, [](R r) { return r.pore_volume > 0 ? r.phase_volume[oil] / r.pore_volume : 0; }}},
      {"GSAT", {none, [](R r) { return r.pore_volume > 0 ? r.phase_volume[gas] / r.pore_volume : 0; }}},
      {"WIP", {liquid_volume, [](R r) { return r.free[water]; }}},
      {"OIP", {liquid_volume, [](R r) { return r.free[oil] + r.vaporised_oil; }}},
      {"OIPL", {liquid_volume, [](R r) { return r.free[oil]; }}},
      {"OIPG", {liquid_volume, &RegionResult::vaporised_oil}},
      {"GIP", {gas_volume, [](R r) { return r.free[gas] + r.dissolved_gas; }}},
      {"GIPG", {gas_volume, [](R r) { return r.free[gas]; }}},
      {"GIPL", {gas_volume, &RegionResult::dissolved_gas}},
      {"GMIP", {mass, [](R r) { return r.gas_density * (r.free[gas] + r.dissolved_gas); }}},
      {"GMGP", {mass, [](R r) { return r.gas_density * r.free[gas]; }}},
      {"GMDS", {mass, [](R r) { return r.gas_density * r.dissolved_gas; }}},
      {"GMTR", {mass, [](R r) { return r.gas_density * r.residual_gas; }}},
      {"GMMO", {mass, [](R r) { return r.gas_density * (r.free[gas] - r.residual_gas); }}},
      {"GKTR", {mass, [](R r) { return r.gas_density * r.immobile_gas; }}},
      {"GKMO", {mass, [](R r) { return r.gas_density * (r.free[gas] - r.immobile_gas); }}},
  };
  return look_up(table, name);
}

std::optional<Quantity<ConnectionResult>> connection_quantity(const std::string& name) {
  using Entry = Quantity<ConnectionResult>;
  if (name == "PR") return Entry{Measure::pressure, &ConnectionResult::pressure};
  if (name.size() != 3 || !is_one_of(name[0], phase_letters)) return std::nullopt;
  const std::size_t phase = phase_letters.find(name[0]);
  const Measure measure = surface_measure(name[0], name[2] == 'R');
  return look_up<Entry>(
      {{"FR", {measure, [=](const ConnectionResult& c) { return c.rate[phase]; }}},
       {"PR", {measure, [=](const ConnectionResult& c) { return std::max(0.0, c.rate[phase]); }}},
       {"IR", {measure, [=](const ConnectionResult& c) { return std::max(0.0, -c.rate[phase]); }}},
       {"PT", {measure, [=](const ConnectionResult& c) { return c.produced[phase]; }}},
       {"IT", {measure, [=](const ConnectionResult& c) { return c.injected[phase]; }}}},
      name.substr(1));
}

std::optional<Quantity<SegmentResult>> segment_quantity(const std::string& name) {
  using Entry = Quantity<SegmentResult>;
  if (name == "PR") return Entry{Measure::pressure, &SegmentResult::pressure};
  if (name == "PRD") return Entry{Measure::pressure, &SegmentResult::pressure_drop};
  if (const auto ratio = ratio_quantity(name); ratio && name.size() == 3) {
    return Entry{ratio->measure, [value = ratio->value](const SegmentResult& segment) {
                   Streams streams;
                   std::ranges::transform(segment.rate, streams.produced.rate.surface.begin(),
                                          [](double rate) { return std::abs(rate); });
                   return value(streams);
                 }};
  }
  if (name.size() != 3 || !is_one_of(name[0], phase_letters) || !name.ends_with("FR")) return std::nullopt;
  return Entry{
      surface_measure(name[0], true),
      [phase = phase_letters.find(name[0])](const SegmentResult& segment) { return segment.rate[phase]; }};
}

std::optional<Quantity<RegionFlow>> region_flow_quantity(const std::string& name) {
  if (name.size() < 3 || !is_one_of(name[0], phase_letters) || name[1] != 'F' || !is_one_of(name[2], "RT"))
    return std::nullopt;
  const auto weights =
      look_up<std::array<double, 2>>({{"", {1, -1}}, {"+", {1, 0}}, {"-", {0, 1}}}, name.substr(3));
  if (!weights) return std::nullopt;
  const std::size_t phase = phase_letters.find(name[0]);
  const auto kind = name[2] == 'R' ? &RegionFlow::rate : &RegionFlow::total;
  return Quantity<RegionFlow>{surface_measure(name[0], name[2] == 'R'), [=](const RegionFlow& flow) {
                                return (*weights)[0] * (flow.*kind)[0][phase] +
                                       (*weights)[1] * (flow.*kind)[1][phase];
                              }};
}

std::optional<Quantity<AquiferResult>> aquifer_quantity(const std::string& name) {
  return look_up<Quantity<AquiferResult>>({{"QR", {Measure::liquid_rate, &AquiferResult::rate}},
                                           {"QT", {Measure::liquid_volume, &AquiferResult::total}},
                                           {"QP", {Measure::pressure, &AquiferResult::pressure}}},
                                          name);
}

std::optional<CellQuantity> cell_quantity(const Case& model, const std::string& name) {
  for (int slot = 0; slot < std::ssize(model.modules); ++slot) {
    if (model.modules[slot].block_vector == name)
      return CellQuantity{measure_of(model.modules[slot]), field_of_module(slot)};
    for (const Module::Shown& shown : model.modules[slot].shown) {
      if (shown.block_vector != name) continue;
      return CellQuantity{shown.is_concentration ? measure_of(model.modules[slot]) : Measure::none,
                          field_of_module_property(model.first_property_of(slot) + shown.property)};
    }
  }
  static const auto table = [] {
    std::map<std::string, CellQuantity> all{{"PR", {Measure::pressure, CellField::pressure}},
                                            {"OPR", {Measure::pressure, CellField::pressure}},
                                            {"WPR", {Measure::pressure, CellField::water_pressure}},
                                            {"GPR", {Measure::pressure, CellField::gas_pressure}},
                                            {"RS", {Measure::gas_oil_ratio, CellField::dissolved_gas}},
                                            {"RV", {Measure::oil_gas_ratio, CellField::vaporised_oil}},
                                            {"RSW", {Measure::gas_oil_ratio, CellField::dissolved_gas}},
                                            {"RVW", {Measure::oil_gas_ratio, CellField::vaporised_oil}},
                                            {"TEMP", {Measure::temperature, CellField::temperature}},
                                            {"TCNFHEA", {Measure::temperature, CellField::temperature}},
                                            {"RPV", {Measure::reservoir_volume, CellField::pore_volume}}};
    for (const Phase phase : {water, oil, gas}) {
      const std::string letter(1, phase_letters[phase]);
      const std::string full = std::array{"WAT", "OIL", "GAS"}[phase];
      const auto field = [&](CellField of_water) { return CellField{static_cast<int>(of_water) + phase}; };
      all[letter + "SAT"] = all["S" + full] = {Measure::none, field(CellField::water_saturation)};
      all[letter + "KR"] =
          all["KR" + letter] = {Measure::none, field(CellField::water_relative_permeability)};
      all[letter + "DEN"] = all["DEN" + letter] = {Measure::density, field(CellField::water_density)};
      all[letter + "VIS"] = all["V" + full] = {Measure::viscosity, field(CellField::water_viscosity)};
    }
    return all;
  }();
  return look_up(table, name);
}

std::optional<Quantity<Readings, Case>> run_quantity(const std::string& name) {
  using R = const Readings&;
  using C = const Case&;
  static constexpr auto date = [](R now, C model) {
    return Date{}.after(static_cast<double>(model.start) + now.time);
  };
  static const std::map<std::string, Quantity<Readings, Case>> table{
      {"TIME", {Measure::time, [](R now, C) { return now.time; }}},
      {"YEARS", {Measure::years, [](R now, C) { return now.time; }}},
      {"DAY", {Measure::none, [](R now, C model) { return date(now, model).day; }}},
      {"MONTH", {Measure::none, [](R now, C model) { return date(now, model).month; }}},
      {"YEAR", {Measure::none, [](R now, C model) { return date(now, model).year; }}},
      {"TIMESTEP", {Measure::time, [](R now, C) { return now.step_length; }}},
      {"ELAPSED", {Measure::seconds, [](R now, C) { return now.wall_seconds; }}},
      {"TCPU", {Measure::seconds, [](R now, C) { return now.wall_seconds; }}},
      {"MSUMNEWT", {Measure::none, [](R now, C) { return static_cast<double>(now.newton_iterations); }}},
      {"MSUMLINS", {Measure::none, [](R now, C) { return static_cast<double>(now.linear_iterations); }}},
      {"FOE",
       {Measure::none,
        [](R now, C) {
          const double initial =
              now.initial_field.free[oil] + now.initial_field.vaporised_oil + now.oil_produced_before;
          return initial > 0 ? 1 - (now.field.free[oil] + now.field.vaporised_oil) / initial : 0;
        }}},
  };
  return look_up(table, name);
}

}  // namespace fluvia::reservoir
