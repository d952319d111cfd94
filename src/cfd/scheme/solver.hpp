#pragma once

#include <functional>
#include <memory>

#include "cfd/kernels/ghosts.hpp"
#include "cfd/kernels/inspect.hpp"
#include "cfd/scheme/layout.hpp"
#include "cfd/scheme/runge_kutta.hpp"
#include "device/module.hpp"
#include "device/open_device.hpp"
#include "run/state_set.hpp"

namespace fluvia::cfd {

struct DeviceGroup;

/// A rank's share of a case on its device: it runs Runge-Kutta stages and hands out the results. `Stepper`
/// keeps the time. All ranks make the same calls, except to `visit`.
class Solver {
 public:
  /// Takes an element's number and its values, with a row for each solution point.
  using Visitor = std::function<void(int element, const Dense& values)>;
  /// With `gradient`, each row has the state and then its derivative along each axis.
  enum class Field { solution, gradient, rate };

  Solver(const Case& model, const MeshShare& share, device::Device& device, device::Precision precision,
         run::StateSet& state);
  ~Solver();

  /// Of a whole case.
  static device::Demand demand(const Case& model, device::Precision precision);

  /// Call before the first stage, when the state set is filled.
  void start(bool resumed);
  void run_stage(const Stage& stage, bool first, double time, double step);
  /// The norm of the last step's error, in units of the tolerance.
  double error_norm();
  void accept();
  void reject();

  /// Computes a field at `time`, for `visit`.
  void prepare(Field field, double time);
  /// Visits the listed elements of a group, or else all of this rank's.
  void visit(Field field, int group, const Visitor& visitor, std::span<const int> elements = {});
  /// Throws, with the time and an element, unless the solution is finite.
  void require_finite(double time);
  double mass();
  double mass_lost() const;

 private:
  void fill_ghosts(double time, bool for_gradient, RealView old_loss = {}, double duration = 0);
  /// Unless it keeps the gradient, `advance` must follow, which awaits the last traces.
  void diffuse(Register input, double time, bool keep_gradient);
  void advance(const Stage& stage, bool first, double time, double step);
  void find_traces(Register of);
  void filter(Register which);
  /// Starts to fetch the first `width` of other ranks' values at the flux points.
  void fetch(const device::RealBuffer& traces, int width);
  /// Calls `launch(group, first block, count)` for the inner blocks and, once the fetch is done, the others.
  void for_each_part(const std::function<void(const DeviceGroup&, int, int)>& launch);
  void require_finite_here(double time);

  const Case& model_;
  const MeshShare& share_;
  Layout layout_;
  device::Module module_;
  device::Kernel<FillGhosts> fill_ghosts_;
  device::Kernel<MeasureError> measure_error_;
  device::Kernel<CountFaults> count_faults_;
  device::Kernel<Extract> extract_;
  std::vector<std::unique_ptr<DeviceGroup>> groups_;

  comm::Halo halo_;
  device::RealBuffer traces_;
  device::RealBuffer spare_traces_;
  device::RealBuffer face_fluxes_;
  device::Buffer<int> ghost_boundaries_;
  device::Buffer<int> ghost_inner_;
  device::RealBuffer ghost_geometry_;
  device::RealBuffer ghost_gradients_;
  comm::Share ghost_share_;
  device::RealBuffer loss_;
  device::RealBuffer pending_loss_;
  std::vector<double> host_eddies_;
  device::RealBuffer eddies_;
  device::RealBuffer totals_;
  device::Buffer<int> wanted_;
  device::RealBuffer extracted_;
};

}  // namespace fluvia::cfd
