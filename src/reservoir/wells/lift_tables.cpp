#include "reservoir/wells/lift_tables.hpp"

namespace fluvia::reservoir {

LiftTables::LiftTables(const Capacity& capacity) {
  for (const auto& table : capacity.lift_tables) {
    indices_.emplace(table.get(), tables_.size());
    add(*table);
  }
}

void LiftTables::add(const VfpTable& table) {
  const auto weights = [](Control kind) {
    const Rates w = weights_of(kind, {});
    return LiftTable::Weights{w[water], w[oil], w[gas]};
  };
  constexpr std::array water_is_over = {oil_rate, liquid_rate, gas_rate};
  constexpr std::array gas_is_over = {oil_rate, liquid_rate, gas_rate};
  const bool oil_over_gas = table.gas_kind == VfpTable::GasRatio::oil_gas;
  LiftTable packed{};
  packed.numerator = {weights(table.flow_kind), weights(water_rate),
                      weights(oil_over_gas ? oil_rate : gas_rate)};
  packed.denominator[LiftTable::water_ratio] = weights(water_is_over[static_cast<int>(table.water_kind)]);
  packed.denominator[LiftTable::gas_ratio] = weights(gas_is_over[static_cast<int>(table.gas_kind)]);
  packed.datum_depth = table.datum_depth;
  int stride = 1;
  const auto add_axis = [&](LiftTable::Axis axis, const std::vector<double>& knots) {
    packed.first_knot[axis] = static_cast<int>(pool_.size());
    packed.knot_count[axis] = static_cast<int>(knots.size());
    packed.stride[axis] = stride;
    stride *= packed.knot_count[axis];
    pool_.insert(pool_.end(), knots.begin(), knots.end());
  };
  add_axis(LiftTable::flow, table.flow);
  add_axis(LiftTable::head_pressure, table.tubing_head_pressure);
  add_axis(LiftTable::water_ratio, table.water_ratio);
  add_axis(LiftTable::gas_ratio, table.gas_ratio);
  add_axis(LiftTable::artificial_lift, table.artificial_lift);
  packed.first_value = static_cast<int>(pool_.size());
  pool_.insert(pool_.end(), table.bottom_hole_pressure.begin(), table.bottom_hole_pressure.end());
  tables_.push_back(packed);
}

int LiftTables::index_of(const FieldState& field, const Well& well) const {
  const auto& tables = well.producer ? field.production_tables : field.injection_tables;
  const auto table = tables.find(well.vfp_table);
  return table == tables.end() ? -1 : indices_.at(table->second.get());
}

double LiftTables::inlet_pressure(const VfpTable& table, const Rates& rates, double outlet_pressure,
                                  double artificial_lift) const {
  return tables_[indices_.at(&table)](View<const double>{pool_.data(), static_cast<int>(pool_.size())},
                                      Array<double, phase_count>{rates[water], rates[oil], rates[gas]},
                                      outlet_pressure, artificial_lift);
}

double LiftTables::head_pressure(int table, const Rates& rates, double artificial_lift,
                                 double pressure) const {
  const LiftTable& lift = tables_[table];
  const View<const double> pool{pool_.data(), static_cast<int>(pool_.size())};
  const int first = lift.first_knot[LiftTable::head_pressure];
  const int count = lift.knot_count[LiftTable::head_pressure];
  const auto at = [&](int knot) {
    return lift(pool, Array<double, phase_count>{rates[water], rates[oil], rates[gas]}, pool[knot],
                artificial_lift);
  };
  if (count == 1) return pool[first];
  int left = first;
  while (left + 2 < first + count && at(left + 1) < pressure) ++left;
  const double rise = at(left + 1) - at(left);
  return pool[left] + (rise != 0 ? (pressure - at(left)) / rise * (pool[left + 1] - pool[left]) : 0);
}

}  // namespace fluvia::reservoir
