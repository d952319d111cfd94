#pragma once

#include <array>
#include <vector>

#include "reservoir/adjoint/observer.hpp"
#include "reservoir/adjoint/well_adjoint.hpp"

namespace fluvia::reservoir {

/// What an amount more of each component adds to a well's surface rates.
PerPhase<Amounts> marginal_yields(const WellMeter& meter, int well, bool producer, Amounts amounts);

/// What groups and the network see of a well: its surface rates, and then its headroom, which is how many
/// times more it would yield if no group cut it.
using Showing = std::array<double, phase_count + 1>;
inline constexpr int headroom = phase_count;

/// The bars of what the shares of groups take from the start of a time step.
struct LaggedBars {
  std::vector<Rates> potentials;
  std::vector<double> guides;  ///< Of `GuideRates::values`.
  Sums field{};
  QuantityValues quantities;
};

/// The limits that groups and the network give the wells in one solution, as a function of what the wells
/// show them.
class Coordination {
 public:
  /// `kind` is the share of a group, or the tubing-head pressure.
  struct Limit {
    int well;
    Control kind;
  };

  /// `event` is the step's end, or a balance of the network at its start. `reports` are those of its
  /// solution, and `field` the sums before the step.
  Coordination(Simulator& simulator, const StepRecord& step, const WellEvent& event,
               std::vector<WellReport> reports, const Sums& field);

  const std::vector<Limit>& limits() const { return limits_; }
  const std::vector<Showing>& shown() const { return shown_; }
  /// Whether no group cuts a well, so that its headroom stays 1.
  bool is_free(int well) const { return units_[well] == 0; }
  double share_of(int well) const { return event_.frame.settings[well].limit[group_share]; }
  /// The values of the limits, but for a constant each.
  std::vector<double> evaluate(const std::vector<Showing>& shown) const;

  /// What bars of `shown` give the outputs of the solution, and those of the trial without groups.
  WellOutputs solution_bars(const std::vector<Showing>& bars) const;
  WellOutputs capacity_bars(const std::vector<Showing>& bars) const;
  /// From the bars of the limits and of the guide rates after the step's update.
  void pull_back_lags(const std::vector<double>& limit_bars, LaggedBars& bars);

 private:
  void take_group_shares();
  /// Brings what `evaluate` reads up to date with the lagged numbers.
  void update_guides();
  void update_voidage();

  Simulator& simulator_;
  const StepRecord& step_;
  const WellEvent& event_;
  std::vector<WellReport> reports_;
  bool has_groups_;
  std::vector<Limit> limits_;
  std::vector<Showing> shown_;
  /// For each well that is cut, the amount that its headroom counts in; else 0.
  std::vector<double> units_;
  std::vector<Rates> resting_;  ///< What a well would yield that its group has stopped.

  // The lagged numbers, and what follows from them.
  std::vector<Rates> potentials_;
  std::optional<GuideRates> earlier_guides_;
  std::optional<GuideRates> guides_;
  Sums field_;
  std::vector<Rates> voidage_;
  std::shared_ptr<const FieldState> in_force_;
};

}  // namespace fluvia::reservoir
