#include "reservoir/discretise/case_features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fluvia::reservoir {
namespace {

bool all_zero(const std::vector<int>& regions) {
  return std::ranges::all_of(regions, [](int region) { return region == 0; });
}

bool has_capillarity(const Properties& properties, Curve SaturationRegion::*curve) {
  return std::ranges::any_of(properties.saturation, [&](const SaturationRegion& region) {
    return std::ranges::any_of((region.*curve).y, [](double pressure) { return pressure != 0; });
  });
}

void take_capacity(const Capacity& capacity, Features& features) {
  features.limited_ratios = (features.dissolved_gas && capacity.limits_dissolution) ||
                            (features.vaporised_oil && capacity.limits_vaporisation);
  features.regional_limits = features.limited_ratios && capacity.regional_limits;
  features.convection = features.dissolved_gas && capacity.convection;
  features.hindered_transfer = (features.dissolved_gas && capacity.hinders_dissolution) ||
                               (features.vaporised_oil && capacity.hinders_vaporisation);
  features.segments = std::ranges::any_of(capacity.wells, [](const auto& well) { return well.segments > 1; });
  features.flow_devices = capacity.flow_devices;
  features.tubing = capacity.tubing_head_limits;
  if (capacity.own_saturation_tables) features.single_saturation_region = false;
}

void number_end_points(const Case& model, Features& features) {
  const auto& scaling = model.properties.scaling;
  int planes = 0;
  for (const CurveSet set : {drainage, imbibition}) {
    for (int point = 0; point < end_point_count; ++point) {
      bool varies = scaling && !(set == drainage ? scaling->drainage : scaling->imbibition)[point].empty();
      if (set == imbibition) varies &= features.hysteresis();
      if (set == drainage && point == pcw) varies |= !model.initial.imposed_water.empty();
      if (set == drainage && scaling)
        varies |= std::ranges::any_of(scaling->sides,
                                      [&](const FlowSide& side) { return !side.points[point].empty(); });
      features.end_point_planes[set][point] = varies ? planes++ : -1;
    }
  }
  features.three_point_scaling = scaling && scaling->three_point;
  if (!scaling || scaling->sides.empty() || features.phase_total() == 1) return;
  features.flow_sides = static_cast<int>(scaling->sides.size());
  features.side_stride = planes + 1;
  features.single_saturation_region = false;
}

}  // namespace

Features features_of(const Case& model) {
  const Properties& properties = model.properties;
  Features features{};
  for (int phase = 0; phase < phase_count; ++phase) features.phases[phase] = model.phases[phase];
  const bool multiphase = features.phase_total() > 1;
  const bool oil_and_gas = features.has(oil) && features.has(gas);
  features.storage = model.storage.has_value();
  if (features.solvent() == water) {
    features.dissolved_gas = model.storage->dissolves;
    features.vaporised_oil = model.storage->vaporises;
  } else {
    features.dissolved_gas = oil_and_gas && model.dissolved_gas;
    features.vaporised_oil = oil_and_gas && model.vaporised_oil;
  }
  features.slightly_compressible_oil = properties.pvt.front().slightly_compressible_oil.has_value();
  features.rock_table = !properties.rock.front().pore_volume_multiplier.x.empty();
  features.irreversible_compaction = properties.irreversible_compaction;
  features.water_compaction = !properties.rock.front().water_rises.empty();
  features.overburden = !properties.overburden.empty();
  features.gravity_drainage = multiphase && !model.grid.block_height.empty();
  features.water_capillarity = multiphase && features.has(water) &&
                               has_capillarity(properties, &SaturationRegion::water_capillary_pressure);
  features.gas_capillarity =
      oil_and_gas && has_capillarity(properties, &SaturationRegion::gas_capillary_pressure);
  features.three_phase_oil = properties.three_phase_oil;
  if (properties.hysteresis && multiphase) {
    features.permeability_hysteresis = properties.hysteresis->relative_permeability;
    features.capillary_hysteresis = properties.hysteresis->capillary_pressure;
    features.killough = properties.hysteresis->model >= 2;
    features.wetting_imbibition = properties.hysteresis->model % 2 == 1;
  }
  features.single_pvt_region = all_zero(model.regions.pvt);
  features.single_rock_region = all_zero(model.regions.rock);
  features.single_saturation_region =
      all_zero(model.regions.saturation) && (!features.hysteresis() || all_zero(model.regions.imbibition));
  features.thresholds = !model.initial.thresholds.empty();
  features.thermal = model.thermal.has_value();
  features.tabulated_water = model.thermal && model.thermal->built_in_water;
  features.multipoint = !model.grid.flux_terms.empty();
  features.dispersion = model.storage && !model.storage->dispersivity.empty();
  features.diffusion = features.dispersion || (model.storage && model.storage->diffusivity) ||
                       (model.composition && model.composition->diffuses);
  for (const Module& module : model.modules) {
    features.module_carriers[features.module_count] = module.carrier;
    features.module_numbers[features.module_count++] = module.numbers;
    features.wears_walls = module.wear != nullptr;
  }
  features.hydrocarbons = model.composition ? static_cast<int>(model.composition->components.size()) : 0;
  features.k_values = model.composition && !model.composition->k_values.empty();
  number_end_points(model, features);
  take_capacity(model.capacity, features);
  return features;
}

std::string features_source(const Features& features) {
  std::string text = "    Features f{};\n";
  const auto set = [&](const std::string& member, const auto& value) {
    text += fmt::format("    f.{} = {};\n", member, value);
  };
  for (int phase = 0; phase < phase_count; ++phase)
    set(fmt::format("phases[{}]", phase), features.has(phase));
#define FLUVIA_FLAG(name) set(#name, features.name)
  FLUVIA_FLAG(dissolved_gas);
  FLUVIA_FLAG(vaporised_oil);
  FLUVIA_FLAG(slightly_compressible_oil);
  FLUVIA_FLAG(single_pvt_region);
  FLUVIA_FLAG(single_rock_region);
  FLUVIA_FLAG(single_saturation_region);
  FLUVIA_FLAG(rock_table);
  FLUVIA_FLAG(irreversible_compaction);
  FLUVIA_FLAG(water_compaction);
  FLUVIA_FLAG(overburden);
  FLUVIA_FLAG(gravity_drainage);
  FLUVIA_FLAG(limited_ratios);
  FLUVIA_FLAG(regional_limits);
  FLUVIA_FLAG(convection);
  FLUVIA_FLAG(hindered_transfer);
  FLUVIA_FLAG(water_capillarity);
  FLUVIA_FLAG(gas_capillarity);
  FLUVIA_FLAG(three_point_scaling);
  FLUVIA_FLAG(permeability_hysteresis);
  FLUVIA_FLAG(capillary_hysteresis);
  FLUVIA_FLAG(killough);
  FLUVIA_FLAG(flow_sides);
  FLUVIA_FLAG(side_stride);
  FLUVIA_FLAG(wears_walls);
  FLUVIA_FLAG(wetting_imbibition);
  FLUVIA_FLAG(thresholds);
  FLUVIA_FLAG(segments);
  FLUVIA_FLAG(flow_devices);
  FLUVIA_FLAG(tubing);
  FLUVIA_FLAG(thermal);
  FLUVIA_FLAG(tabulated_water);
  FLUVIA_FLAG(multipoint);
  FLUVIA_FLAG(storage);
  FLUVIA_FLAG(diffusion);
  FLUVIA_FLAG(dispersion);
  FLUVIA_FLAG(module_count);
  FLUVIA_FLAG(k_values);
  FLUVIA_FLAG(hydrocarbons);
#undef FLUVIA_FLAG
  set("three_phase_oil", fmt::format("ThreePhaseOil({})", static_cast<int>(features.three_phase_oil)));
  for (const int curves : {drainage, imbibition}) {
    for (int point = 0; point < end_point_count; ++point) {
      set(fmt::format("end_point_planes[{}][{}]", curves, point), features.end_point_planes[curves][point]);
    }
  }
  for (int slot = 0; slot < features.module_count; ++slot) {
    set(fmt::format("module_carriers[{}]", slot), features.module_carriers[slot]);
    for (int room = 0; room < module_room_count; ++room)
      set(fmt::format("module_numbers[{}][{}]", slot, room), features.module_numbers[slot][room]);
  }
  return text + "    return f;\n";
}

}  // namespace fluvia::reservoir
