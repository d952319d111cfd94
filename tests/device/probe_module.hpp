#pragma once

#include <string>

#include "base/files.hpp"
#include "device/buffer.hpp"
#include "device/kernels/probes.hpp"
#include "device/module.hpp"
#include "support/support.hpp"

namespace fluvia::probes {

/// The probe kernels. They are not in the library, so their text travels in the `Spec`.
struct ProbeModule {
  ProbeModule(device::Device& device, device::Precision precision)
      : module(device, "probes",
               {"kernel/dual.hpp", "kernel/launch.hpp", "kernel/matrix.hpp", "kernel/table.hpp"},
               "}\n" + read_file(testing::project_file("tests/device/kernels/probes.hpp")) +
                   "namespace fluvia {\nstruct Spec { using Scalar = " + device::scalar_name(precision) +
                   "; };") {}

  device::Module module;
  device::Kernel<MaskedAxpy> masked_axpy{module};
  device::Kernel<Permute> permute{module};
  device::Kernel<GatherNear> gather_near{module};
  device::Kernel<Differentiate> differentiate{module};
  device::Kernel<LookUp> look_up{module};
  device::Kernel<SumAndMaximum> sum_and_maximum{module};
  device::Kernel<TransposeTiles> transpose_tiles{module};
  device::Kernel<AddPrevious> add_previous{module};
};

}  // namespace fluvia::probes
