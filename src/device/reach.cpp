#include "device/reach.hpp"

#include <dlfcn.h>

#include "base/process.hpp"

namespace fluvia::device {

bool reached_by_mpi(const Device& device) {
  const std::string& name = device.traits().name;
  const bool cuda = name.starts_with("cuda");
  if (!cuda && !name.starts_with("hip")) return name == "cpu";
  if (const auto answer = environment("FLUVIA_GPU_MPI")) return *answer != "0";
  void* query = dlsym(RTLD_DEFAULT, cuda ? "MPIX_Query_cuda_support" : "MPIX_Query_rocm_support");
  return query != nullptr && reinterpret_cast<int (*)()>(query)() != 0;
}

}  // namespace fluvia::device
