#pragma once

#include "flood/scheme/probe.hpp"

namespace fluvia::flood {

/// Keeps the levees and bridges on the device, and opens the breaches.
class Levees {
 public:
  /// Levels on the device are measured from `datum`.
  Levees(const Case& model, double datum, const Layout& layout, const Reals& reals,
         const device::Kernel<PickCells>& pick);

  void enter(run::StateSet& state);
  /// When each breach opened or is to open; infinite if that is not yet known.
  const std::vector<double>& starts() const { return starts_; }
  /// The first of those after `time`.
  double next_start(double time) const;
  /// Sets the breaches for the middle of a step. `step.from` is the water at its start.
  void prepare(double from, double to, Step& step);

 private:
  void watch_levels(double time, const RealView& depth);
  void upload(int first, int last);

  const Case& model_;
  double datum_;
  std::vector<Barrier<double>> barriers_;  ///< As the device has them.
  std::vector<double> starts_;
  std::vector<double> widths_;  ///< Of the breaches on the device.
  std::vector<double> beds_;    ///< Of the two cells beside each breach.
  std::optional<Probe> beside_;
  device::Buffer<int> rows_;
  device::RealBuffer table_;
};

}  // namespace fluvia::flood
