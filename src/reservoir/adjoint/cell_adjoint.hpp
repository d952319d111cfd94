#pragma once

#include <memory>
#include <set>
#include <span>
#include <vector>

#include "reservoir/adjoint/inputs.hpp"
#include "reservoir/adjoint/kernels/cell_bars.hpp"
#include "reservoir/adjoint/observer.hpp"

namespace fluvia::reservoir {

/// Planes of the cells that are differentiated by together, and their bars.
struct SeedSet {
  Seeds seeds;
  View<double> bars;
};

/// The cells' part of the adjoint, on the device: the bars of their unknowns, their memory, their faces and
/// the inputs that are wanted. Each operation works on the state that the cells hold.
class CellAdjoint {
 public:
  CellAdjoint(const Case& model, Simulator& simulator, const std::set<InputPlane>& wanted);

  const SeedSet& unknowns() const { return sets_.front(); }
  /// The memory and the inputs.
  std::span<const SeedSet> others() const { return std::span(sets_).subspan(1); }
  const std::vector<SeedSet>& all() const { return sets_; }

  void pull_back_reports(const ReportBars& bars);
  /// Moves one time step back. What cells remember feeds the following step, so its bars from that step are
  /// the input of the next `pull_back_step`.
  void turn_memory_back();
  void pull_back_step(const SeedSet& set, const Multipliers& own, const Multipliers& next,
                      bool with_memory = true);
  /// These two need the flow of the step, and the second spoils it and the matrix.
  void pull_back_faces(View<const double> multipliers);
  void pull_back_transport(const SeedSet& set, View<const double> multipliers);
  void evaluate_sandfaces(const SeedSet& set);
  void clear_unknown_bars() { unknown_bars_.zero(); }

  /// Call at the start of the run. It adds the wanted planes of cells and faces.
  void fetch(Inputs& bars) const;

 private:
  struct SeededKernels;

  /// Returns how many properties they look at.
  int upload_probes(const std::vector<Probe>& probes);
  MemoryView in_shape_of_memory(View<double> planes) const;
  device::Buffer<double> add_sets(const std::vector<View<const double>>& arrays, double first_unit = 1);
  std::vector<double> fetch_plane(const device::Buffer<double>& bars, int plane, double unit = 1) const;

  const Case& model_;
  Cells& cells_;
  Equations& equations_;
  WellSystem& wells_;
  std::set<InputPlane> wanted_;
  std::vector<SeedSet> sets_;
  device::Buffer<double> unknown_bars_;
  device::Buffer<double> memory_bars_;
  device::Buffer<double> later_memory_bars_;
  device::Buffer<double> no_memory_bars_;
  device::Buffer<double> input_bars_;
  device::Buffer<double> face_bars_;
  device::Buffer<int> regions_;
  device::Buffer<double> sum_bars_;
  device::Buffer<Probed> probed_;
  device::Buffer<double> probe_bars_;

  device::Module module_{cells_.device(), "adjoint_cells",
                         cells_.graph().headers({"reservoir/adjoint/kernels/cell_bars.hpp"}),
                         cells_.graph().spec()};
  device::Kernel<PullBackStep> pull_back_step_{module_};
  device::Kernel<PullBackReports> pull_back_reports_{module_};
  device::Kernel<PullBackFaces> pull_back_faces_{module_};
  std::shared_ptr<SeededKernels> seeded_;  ///< Null if there is nothing but the unknowns to seed.
};

}  // namespace fluvia::reservoir
