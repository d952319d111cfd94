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

  /// See `MeasurePace`. The rates are NaN unless the state is physical.
  struct Pace {
    double crossing;   ///< The fastest waves' speeds in the reference element, summed over its axes.
    double stiffness;  ///< An estimate of the largest eigenvalue.
    double residual;   ///< The root mean square of the relative change in each element's own explicit step.
  };

  Solver(const Case& model, const MeshShare& share, device::Device& device, device::Precision precision,
         const ElementStates& initial, run::StateSet& state);
  ~Solver();

  /// Of a whole case.
  static device::Demand demand(const Case& model, device::Precision precision);

  /// Call before the first stage, when the state set is filled.
  void start(bool resumed);
  void run_stage(const Stage& stage, bool first, double time, double step);
  /// The norm of the last step's error, in units of the tolerance.
  double error_norm();
  void accept();

  /// Replaces the state in `Register::stage` by its rate of change. `refresh` must follow before any other
  /// use.
  void find_rate(double time);
  /// Counts the mass that leaves in `duration` at the state of the last `find_rate`.
  void book_outflow(double time, bool first, double duration);
  /// Call after a step that is not accepted, or when `Register::solution` has been written from outside.
  void refresh() { find_traces(Register::solution); }
  void assign(const ElementStates& states);
  /// `Outlet::controls` numbers for one outlet.
  void steer(int outlet, std::span<const double> controls) {
    controls_.upload(controls, outlet * controls.size());
  }
  /// With `has_rate`, `Register::stage` must hold the rate of change of the state.
  Pace measure_pace(Register of, bool has_rate = false);

  const Case& model() const { return model_; }
  const MeshShare& share() const { return share_; }
  const Layout& layout() const { return layout_; }
  device::Device& device() const { return module_.device(); }
  device::Precision precision() const { return precision_; }
  /// The rounding error of its numbers.
  double rounding() const {
    return precision_ == device::Precision::single ? epsilon<float>() : epsilon<double>();
  }
  DeviceGroup& group(int index) { return *groups_[index]; }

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
  device::Precision precision_;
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
  device::RealBuffer controls_;
  device::RealBuffer tolerances_;
  device::RealBuffer totals_;
  device::Buffer<int> wanted_;
  device::RealBuffer extracted_;
};

}  // namespace fluvia::cfd
