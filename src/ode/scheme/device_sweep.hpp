#pragma once

#include <optional>

#include "device/buffer.hpp"
#include "device/module.hpp"
#include "ode/input/sweep.hpp"
#include "ode/kernels/sweep.hpp"

namespace fluvia::ode {

/// Makes the swept values of a chunk's runs on the device. An evenly spaced axis costs no transfer, and
/// another one only the points that the chunk meets.
class DeviceSweep {
 public:
  /// `capacity` is the most runs that a chunk will have.
  DeviceSweep(device::Device& device, const Sweep& sweep, device::Precision precision, int capacity);

  /// Queues the work, and returns where the values will be: [swept name][run].
  RealView make(long long first_run, int runs);

 private:
  RealView columns(int first, int count, int runs) const;
  bool is_computed(const Sweep::Axis& axis) const { return range_ && axis.is_evenly_spaced(); }

  const Sweep& sweep_;
  device::RealBuffer values_;
  device::RealBuffer points_;
  std::optional<device::Module> module_;  ///< None for a single run.
  std::optional<device::Kernel<SweepPoints>> from_points_;
  std::optional<device::Kernel<SweepRange>> range_;  ///< Needs double precision.
};

}  // namespace fluvia::ode
