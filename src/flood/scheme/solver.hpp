#pragma once

#include "device/open_device.hpp"
#include "flood/scheme/boundaries.hpp"
#include "flood/scheme/conduits.hpp"
#include "flood/scheme/levees.hpp"
#include "flood/scheme/meters.hpp"
#include "flood/scheme/sources.hpp"
#include "run/state_set.hpp"

namespace fluvia::flood {

/// The arrays of cells that a solver keeps. Those after `arrival` exist only if the case needs them. Over
/// sub-grid terrain `depth` is the mean over a cell, and `max_depth` is that at its lowest point.
enum class Quantity {
  depth,
  u,
  v,
  max_depth,
  max_speed,
  max_hazard,
  arrival,
  infiltrated,
  wet_time,
  fallen,
  duration,
  peak_u,
  peak_v
};

/// Steps a rank's share of a case on its device. All ranks make the same calls. Once the solver is made, only
/// the root reads the case's terrain, and none its initial fields.
class Solver {
 public:
  static device::Demand demand(const Case& model, device::Precision precision);

  /// Enters in `state` all that changes. Call `start` next, or `resume` once that has been restored.
  Solver(const Case& model, device::Device& device, device::Precision precision, run::StateSet& state,
         const comm::Communicator& ranks = {});

  void start();
  /// Returns a note for the user, if there is need of one.
  std::optional<std::string> resume();
  /// Takes one step, which ends at `limit` at the latest. Throws if the flow is no longer finite.
  void step(double limit);

  const comm::Communicator& ranks() const { return layout_->ranks(); }
  double time() const { return time_; }
  bool steady() const { return steady_ != 0; }

  RealView view(Quantity quantity) const { return arrays_[static_cast<int>(quantity)]; }
  RealView concentration(int solute) const { return plane(concentrations_, solute, layout_->stored()); }
  /// On the root, one of those arrays in the order of the terrain, with NaN in inactive cells. Empty
  /// elsewhere.
  std::vector<double> download(const RealView& values) const { return layout_->gather(reals_, values); }
  Probe probe(const std::vector<int>& cells) const { return {cells, *layout_, reals_, pick_}; }

  const Meters& meters() const { return meters_; }
  const std::vector<double>& breach_starts() const { return levees_.starts(); }
  /// The volume that has entered where a level or a depth is held; NaN if an older run has not counted it.
  double drawn_in() const {
    return balances_(Balances::water, Balances::boundary_in) - boundaries_.discharged();
  }
  Balances balances() const;
  /// The water, and then each solute, that the terrain holds.
  std::vector<double> stored() const;

 private:
  device::RealBuffer& array(Quantity quantity) { return arrays_[static_cast<int>(quantity)]; }
  void set_up_water();
  void set_up_ground();
  void set_up_solutes();
  void set_up_tiles();
  void enter(run::StateSet& state);

  double end_of_step(double limit);
  void advance(double to);
  void move_solutes(double to);
  double stirring_conductance() const;
  void take_totals(double seconds);
  void check_steady();
  bool outflow_equals_inflow() const;
  void fail(const std::string& what) const;

  const Case& model_;
  Reals reals_;
  double datum_;  ///< Beds are stored as heights above this, which keeps digits in single precision.
  device::Module water_module_;
  std::unique_ptr<device::Module> solute_module_;
  device::Kernel<WakeTiles> wake_;
  device::Kernel<TotalTallies<Tally::count, 1>> total_water_;
  device::Kernel<TotalTallies<SoluteTally::count, 0>> total_solute_;
  device::Kernel<LargestChange> largest_change_;
  device::Kernel<PickCells> pick_;
  std::unique_ptr<Layout> layout_;
  Boundaries boundaries_;
  Sources sources_;
  Levees levees_;
  Conduits conduits_;
  Meters meters_;
  std::optional<device::Kernel<TotalTallies<1, 1>>> largest_dispersion_;
  std::vector<const TimeSeries*> series_;
  double longest_step_;

  std::array<device::RealBuffer, 13> arrays_;
  std::array<device::RealBuffer, 3> next_;  ///< The depth, u and v that a step writes.
  device::RealBuffer bed_, drag_, soil_table_, earlier_depth_;
  device::Buffer<int> soil_;
  device::RealBuffer concentrations_, leaving_, sideways_, slack_, advected_, solute_tallies_;
  device::RealBuffer stirring_, most_stirring_;  ///< For each stirred solute and tile, and over all.
  device::Buffer<int> awake_, wet_, fed_, first_link_;
  device::Buffer<TileLink> links_;
  device::RealBuffer tallies_, totals_;
  std::vector<double> host_totals_;
  Step step_{};
  bool wake_all_ = true;

  double time_;
  double courant_rate_ = 0;
  double stirring_rate_ = 0;  ///< What the same is for the dispersion that follows the flow.
  /// 0 in a run whose `depth` boundaries began by holding that depth on every face.
  int depth_is_level_ = 1;
  long long steps_ = 0;  ///< Since the watch for a steady state began.
  double earlier_time_ = 0;
  double earlier_supply_ = 0;
  int steady_ = 0;
  Balances balances_;
};

}  // namespace fluvia::flood
