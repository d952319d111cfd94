#pragma once

#include <map>
#include <vector>

#include "reservoir/field/rates.hpp"
#include "reservoir/physics/lift_table.hpp"

namespace fluvia::reservoir {

/// Every VFP table of a schedule, in the form that kernels read.
class LiftTables {
 public:
  explicit LiftTables(const Capacity& capacity);

  const std::vector<LiftTable>& tables() const { return tables_; }
  const std::vector<double>& pool() const { return pool_; }

  /// -1 if the well has none.
  int index_of(const FieldState& field, const Well& well) const;
  double inlet_pressure(const VfpTable& table, const Rates& rates, double outlet_pressure,
                        double artificial_lift) const;
  /// The tubing-head pressure at which a table gives `pressure` at its datum.
  double head_pressure(int table, const Rates& rates, double artificial_lift, double pressure) const;

 private:
  void add(const VfpTable& table);

  std::map<const VfpTable*, int> indices_;
  std::vector<LiftTable> tables_;
  std::vector<double> pool_;
};

}  // namespace fluvia::reservoir
