#pragma once

#include <array>
#include <vector>

#include "linalg/border.hpp"
#include "reservoir/field/stored_layout.hpp"
#include "reservoir/kernels/well_conditions.hpp"
#include "reservoir/kernels/well_coupling.hpp"
#include "reservoir/kernels/well_solver.hpp"
#include "reservoir/state/cells.hpp"
#include "reservoir/wells/lift_tables.hpp"
#include "reservoir/wells/well_frame.hpp"
#include "reservoir/wells/well_share.hpp"

namespace fluvia::reservoir {

/// The wells on the device: their equations, and their part of the linear system. Callers see all wells
/// and slots; the device has those of its rank.
class WellSystem final : public linalg::Border {
 public:
  static constexpr unsigned all_limits = (1U << control_count) - 1;

  WellSystem(const Case& model, const Cells& cells, const WellLayout& layout, const LiftTables& lift,
             const StoredLayout& stored, run::StateSet& state);

  /// Gives a well its geometry and the connections that flow; none for a shut one. Returns its setting,
  /// whose limits are the caller's to fill. `upload_geometry` must follow.
  WellSetting& connect(int index, const Well& well, std::vector<const Connection*> open,
                       double index_multiplier);
  WellSetting& setting(int well) { return host_settings_[well]; }
  const WellSetting& setting(int well) const { return host_settings_[well]; }
  bool is_open(int slot) const { return roles_[slot] != 0; }
  /// For an open connection, until the next `connect`. `upload_geometry` must follow.
  void wear(int index, const Connection& connection, const Wear& wear);
  /// Returns whether a well starts afresh.
  bool upload_geometry();
  /// The next solve starts the well anew, full of its own stream.
  void restart(int well) { modes_.upload(std::array<int, 1>{unstarted}, well); }
  void upload_settings() { settings_.upload(host_settings_); }

  void evaluate_sandfaces() { evaluate_sandfaces_(layout_.slot_count(), sandface_evaluation()); }
  void compute_heads() { compute_heads_(layout_.well_count(), head_computation()); }
  const std::vector<WellReport>& solve(bool may_revive, unsigned limits = all_limits);
  /// What the wells would do under some of their limits alone. The linearisation is lost.
  std::vector<WellReport> try_with(unsigned limits);
  void add_flows(const SystemView& system) {
    add_flows_(perforated_.cells.size, {view(), perforated_, system});
  }
  std::vector<ConnectionReport> connection_reports() const;
  /// That of each slot's cell in a thermal model; else empty.
  std::vector<double> cell_temperatures() const;
  /// The `SegmentUnknown`s of all segments. All ranks call this together.
  std::vector<double> segment_unknowns() const;

  int group_count() const override { return layout_.well_count(); }
  std::vector<Link> links() const override;
  void subtract_product(View<const float> x, View<double> y) override;
  void add_pressure_product(View<const float> pressure, View<float> residual) override;
  void form_pressure_entries(const linalg::ScalarMatrixView& pressure, const linalg::BorderPlaces& places,
                             View<const float> weights) override;

  enum class Moment { before_heads, after_solve, after_trial };
  WellFrame frame(Moment moment) const;
  /// The sandfaces must then be evaluated.
  void restore(const WellFrame& frame);
  const WellShare& share() const { return share_; }
  WellsView view();
  const PerforatedCells& perforated() const { return perforated_; }
  const LiftTablesView& lift() const { return lift_; }
  /// The arguments of the two kernels that the adjoint differentiates.
  EvaluateSandfaces sandface_evaluation() {
    return {cells_.view(), slot_cells_, saturation_regions_, offset_heads_, view().sandfaces};
  }
  ComputeHeads head_computation() { return {cells_.view(), view(), connection_report_view()}; }

 private:
  RealView connection_report_view() const { return {connection_reports_.address(), layout_.slot_count()}; }
  void list_perforated_cells();
  void place_well(int index, const Well& well, std::span<const Connection* const> open,
                  double index_multiplier);

  /// What a connection needs of its cell.
  struct Site {
    int pvt_region;
    double depth;
    double porosity;
    double temperature;
  };

  const Case& model_;
  const Cells& cells_;
  const WellLayout& all_;
  WellShare share_;
  const WellLayout& layout_;  ///< On the device.
  std::vector<Site> sites_;
  ArrayStore constants_;
  View<const int> slot_cells_;
  View<const int> slot_starts_;
  PerforatedCells perforated_{};
  LiftTablesView lift_;

  std::vector<WellSetting> host_settings_;
  std::vector<SlotSetting> host_slots_;
  std::vector<SegmentSetting> host_segments_;
  std::vector<FlowDevice> host_devices_;
  std::vector<int> host_open_slots_;
  std::vector<int> host_saturation_regions_;
  std::vector<double> host_offset_heads_;
  std::vector<WellReport> host_reports_;
  std::vector<int> roles_;  ///< For each slot, how its well used it in the last step; 0 if it did not.
  std::vector<int> fresh_wells_;

  device::Buffer<WellSetting> settings_;
  device::Buffer<SlotSetting> slots_;
  device::Buffer<SegmentSetting> segments_;
  device::Buffer<FlowDevice> devices_;
  device::Buffer<int> open_slots_;
  device::Buffer<int> saturation_regions_;
  device::Buffer<double> offset_heads_;
  device::Buffer<double> unknowns_;
  device::Buffer<int> modes_;
  device::Buffer<double> trial_unknowns_;
  device::Buffer<int> trial_modes_;
  device::Buffer<double> heads_;
  device::Buffer<double> top_densities_;
  device::Buffer<double> sandfaces_;
  device::Memory segment_systems_;
  device::Memory connection_systems_;
  device::Buffer<WellReport> reports_;
  device::Buffer<double> connection_reports_;

  device::Module conditions_{cells_.device(), "sandfaces",
                             cells_.graph().headers({"reservoir/kernels/well_conditions.hpp",
                                                     "reservoir/kernels/well_coupling.hpp"}),
                             cells_.graph().spec()};
  device::Kernel<EvaluateSandfaces> evaluate_sandfaces_{conditions_};
  device::Kernel<ComputeHeads> compute_heads_{conditions_};
  device::Kernel<AddWellFlows> add_flows_{conditions_};
  device::Kernel<RespondToCells> respond_{conditions_};
  device::Kernel<AddWellResponse<double>> add_response_{conditions_};
  device::Kernel<AddWellResponse<float>> add_pressure_response_{conditions_};
  device::Kernel<FormWellPressureEntries> form_pressure_entries_{conditions_};
  device::Module solver_{cells_.device(), "wells",
                         cells_.graph().headers({"reservoir/kernels/well_solver.hpp"}),
                         cells_.graph().spec()};
  device::Kernel<SolveWells> solve_{solver_};
};

}  // namespace fluvia::reservoir
