#include "reservoir/discretise/rock_tables.hpp"

#include <cmath>
#include <span>

#include "reservoir/discretise/table_builder.hpp"

namespace fluvia::reservoir {
namespace {

using Column = TableBuilder::Column;

double first(const Column& values) { return values.empty() ? 0 : values.front(); }
double last(const Column& values) { return values.empty() ? 0 : values.back(); }

double critical_saturation(const Curve& curve) {
  double critical = first(curve.x);
  for (std::size_t i = 0; i < curve.x.size() && curve.y[i] <= 0; ++i) critical = curve.x[i];
  return critical;
}

std::array<const Curve*, rock_curve_count> curves_of(const SaturationRegion& region) {
  return {&region.water,
          &region.gas,
          &region.oil_in_water,
          &region.oil_in_gas,
          &region.water_capillary_pressure,
          &region.gas_capillary_pressure};
}

std::array<double, end_point_count> table_end_points(const SaturationRegion& region,
                                                     const Features& features) {
  std::array<double, end_point_count> points{};
  points[swl] = first(region.water.x);
  points[swcr] = critical_saturation(region.water);
  points[swu] = last(region.water.x);
  points[sgl] = first(region.gas.x);
  points[sgcr] = critical_saturation(region.gas);
  points[sgu] = last(region.gas.x);
  points[sowcr] = critical_saturation(region.oil_in_water);
  points[sogcr] = critical_saturation(region.oil_in_gas);
  points[pcw] = first(region.water_capillary_pressure.y);
  points[pcg] = last(region.gas_capillary_pressure.y);
  for (const RockCurve curve :
       {water_permeability, gas_permeability, oil_in_gas_permeability, oil_in_water_permeability}) {
    const Curve& rows = *curves_of(region)[curve];
    if (rows.x.empty()) continue;
    TableBuilder builder{1};
    builder.add_with_flat_ends(rows.x, {rows.y});
    ArrayStore host;
    const Tables<double> table = builder.keep_in(host);
    const Anchors<double> span =
        anchors(features.has(oil), curve, [&](EndPoint point) { return points[point]; });
    points[height_points(curve)[0]] = rows.y.back();
    points[height_points(curve)[1]] = table.at(0, span.middle)[0];
  }
  return points;
}

}  // namespace

SaturationTables pack_saturation_tables(const std::vector<SaturationRegion>& regions,
                                        const Features& features, ArrayStore& store) {
  Column constants;
  TableBuilder curves{1};
  for (const SaturationRegion& region : regions.empty() ? std::vector<SaturationRegion>(1) : regions) {
    const auto points = table_end_points(region, features);
    constants.insert(constants.end(), points.begin(), points.end());
    constants.push_back(region.stone_exponent);
    for (const Curve* curve : curves_of(region)) curves.add_with_flat_ends(curve->x, {curve->y});
  }
  return {store.keep(constants), curves.keep_in(store)};
}

std::vector<double> end_point_planes(const Case& model, const Features& features,
                                     const SaturationTables& tables) {
  const EndPointScaling none;
  const EndPointScaling& scaling = model.properties.scaling ? *model.properties.scaling : none;
  std::vector<double> planes;
  const auto add = [&](CurveSet set, const std::vector<int>& regions, const EndPoints& given,
                       const EndPoints& fallback) {
    for (int point = 0; point < end_point_count; ++point) {
      if (features.end_point_planes[set][point] < 0) continue;
      for (std::size_t cell = 0; cell < regions.size(); ++cell) {
        double value = tables.constants[regions[cell] * SaturationTables::constant_count + point];
        for (const Column* values : {&fallback[point], &given[point]}) {
          if (!values->empty() && !std::isnan((*values)[cell])) value = (*values)[cell];
        }
        planes.push_back(value);
      }
    }
  };
  add(drainage, model.regions.saturation, scaling.drainage, {});
  add(imbibition, model.regions.imbibition, scaling.imbibition, {});
  for (const FlowSide& side : std::span(scaling.sides).first(features.flow_sides)) {
    planes.insert(planes.end(), side.regions.begin(), side.regions.end());
    add(drainage, side.regions, side.points, scaling.drainage);
  }
  return planes;
}

Tables<double> pack_compaction_tables(const std::vector<RockRegion>& regions, ArrayStore& store) {
  TableBuilder tables{2};
  const auto add = [&](const Curve& of_volume, const Curve& of_flow) {
    tables.add_with_flat_ends(of_volume.x, {of_volume.y, of_flow.y});
  };
  auto next_table = static_cast<double>(regions.size());
  for (const RockRegion& region : regions) {
    Curve numbers{region.water_rises, {}};
    while (numbers.y.size() < numbers.x.size()) numbers.y.push_back(next_table++);
    ++next_table;
    if (region.water_rises.empty()) {
      add(region.pore_volume_multiplier, region.transmissibility_multiplier);
    } else {
      add(numbers, numbers);
    }
  }
  for (const RockRegion& region : regions) {
    for (const auto& [of_volume, of_flow] : region.wet_multipliers) add(of_volume, of_flow);
    // A cell at the last rise still reads the table after it.
    if (!region.water_rises.empty()) add(region.wet_multipliers.back()[0], region.wet_multipliers.back()[1]);
  }
  return tables.keep_in(store);
}

}  // namespace fluvia::reservoir
