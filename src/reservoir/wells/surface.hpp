#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "reservoir/field/network.hpp"
#include "reservoir/field/stored_layout.hpp"
#include "reservoir/wells/lift_tables.hpp"

namespace fluvia::reservoir {

/// What the facilities set for each producer: the tubing-head pressure that the network asks for, and its
/// lift gas.
class Surface {
 public:
  /// Solves the wells with the present settings of this, and returns their rates.
  using Trial = std::function<std::vector<Rates>()>;

  Surface(const Case& model, const LiftTables& lift, const StoredLayout& stored, run::StateSet& state);

  void take(const std::shared_ptr<const FieldState>& field);
  /// Infinite if there is none.
  double tubing_head_limit(int well) const;
  double artificial_lift(int well) const;
  double lift_gas(int well) const { return has_lift_gas(well) ? artificial_lift(well) * gas_unit() : 0; }
  /// Whether more lift gas could yet be given to a well.
  bool could_lift_more(int well) const;

  bool has_network() const { return network_ && network_->limits_any(); }
  /// Whether the network gives a well its limit on the tubing-head pressure.
  bool limits(int well) const { return network_ && network_->limits(well); }
  /// For each such well, the pressure that the network asks for at these rates.
  std::vector<double> wanted_pressures(const std::vector<Rates>& rates) const;
  void set_tolerance(double tolerance) { tolerance_ = tolerance; }
  /// Finds the pressures at which the wells and the pipes agree. The last trial has those.
  void balance(const Trial& trial);
  /// For each group, that of its node at these rates; 0 if it is none.
  std::vector<double> group_pressures(const std::vector<Rates>& rates) const;

  bool is_time_to_optimise(double time) const;
  /// Shares the lift gas among the wells that are `open`. Returns whether any share has changed.
  bool optimise(double time, const std::vector<bool>& open, const Trial& trial);

 private:
  double gas_unit() const { return model_.reporting.units.gas_rate(); }
  bool has_lift_gas(int well) const;
  bool is_optimised(int well) const;
  double greatest_lift_gas(int well) const;
  std::vector<double> lift_gas_levels(int well) const;
  std::vector<double> node_pressures(const std::vector<Rates>& rates) const;

  const Case& model_;
  const LiftTables& lift_;
  std::shared_ptr<const FieldState> field_;
  std::optional<Network> network_;
  std::vector<double> head_pressures_;  ///< For each well; 0 until the network has given it one.
  std::vector<double> shares_;          ///< Of lift gas; negative until it has been optimised.
  double optimised_at_ = -unlimited;
  double tolerance_ = 0;  ///< Of `balance`, in Pa.
};

}  // namespace fluvia::reservoir
