#pragma once

#include "cfd/kernels/advance.hpp"
#include "cfd/kernels/diffuse.hpp"
#include "cfd/kernels/pace.hpp"
#include "cfd/kernels/shocks.hpp"
#include "cfd/scheme/runge_kutta.hpp"
#include "cfd/scheme/spec.hpp"
#include "device/module.hpp"

namespace fluvia::cfd {

/// The arrays and the kernels of one group of elements. What a case does not need is empty.
struct DeviceGroup {
  DeviceGroup(device::Device& device, device::Precision precision, const Case& model, const MeshShare& share,
              const Layout& layout, int index, const ElementStates& initial, GhostArrays& ghosts);

  RealView operator[](Register which) const {
    return which == Register::none ? RealView{} : registers[static_cast<int>(which)];
  }

  /// Where `Diffuse` leaves the divergence for `Advance`. To overwrite the stage saves a CPU two passes over
  /// memory.
  RealView handover() const {
    return !diffuse || !divergence.empty() ? divergence : (*this)[Register::stage];
  }

  int element_count;  ///< With those that fill the last block.
  /// The first block and the count: of those that read no other rank's traces, and of the rest.
  std::array<std::pair<int, int>, 2> parts;
  OperatorCode spec;
  device::Module module;
  device::Kernel<Advance> advance;
  std::optional<device::Kernel<Diffuse>> diffuse;
  std::optional<device::Kernel<SenseShocks>> sense;
  std::optional<device::Kernel<FilterEntropy>> filter;
  std::optional<device::Kernel<MeasurePace>> measure_pace;

  device::Buffer<int> indices;
  device::Buffer<int> links;
  device::RealBuffer numbers;
  device::RealBuffer metric;
  device::RealBuffer volume_metric;
  device::RealBuffer normals;
  device::RealBuffer positions;
  device::RealBuffer overflow;
  Elements elements;

  std::vector<device::RealBuffer> registers;
  device::RealBuffer divergence;
  device::RealBuffer gradient;
  device::RealBuffer viscosity;
  device::RealBuffer entropy;
  device::RealBuffer stiffness;
  comm::Share solution_share;
  comm::Share entropy_share;
};

/// Whether `Advance` needs the stage that `Diffuse` has read.
bool rereads_input(const Case& model);

device::RealBuffer zeros(device::Device& device, device::Precision precision, std::size_t count);

}  // namespace fluvia::cfd
