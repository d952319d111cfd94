#pragma once

#include <vector>

#include "reservoir/field/stored_layout.hpp"
#include "reservoir/field/well_layout.hpp"
#include "reservoir/summary/readings.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// Sums the rates of wells up the tree of groups, and integrates all rates in time.
class Ledger {
 public:
  Ledger(const Case& model, const WellLayout& layout, const StoredLayout& stored, run::StateSet& state);

  /// Takes wells with their rates, which have held for `step`. Fills in their totals and returns the groups.
  std::vector<GroupResult> book(const FieldState& field, double step, std::vector<WellResult>& wells);

 private:
  void start_from(const Case& model, const WellLayout& layout);
  void book_gas_use(const FieldState& field, double step, std::vector<GroupResult>& groups);

  std::size_t group_count_;
  std::size_t solute_count_;
  std::size_t tally_count_;
  std::vector<double> totals_;
  std::vector<double> lift_gas_;  ///< The wells', then the groups'.
  std::vector<double> gas_consumed_;
  std::vector<double> gas_imported_;
  std::vector<double> tallies_;
};

}  // namespace fluvia::reservoir
