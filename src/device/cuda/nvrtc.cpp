#include "device/cuda/nvrtc.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/process.hpp"
#include "base/site_packages.hpp"

namespace fluvia::device {
namespace {

/// For each major release, newest first, the places where it may be.
std::vector<std::vector<std::string>> candidates() {
  if (const auto chosen = environment("FLUVIA_NVRTC")) return {{*chosen}};
  std::vector<std::string> roots = {"$CUDA_HOME", "$CONDA_PREFIX", "/usr/local/cuda"};
  for (const char* package : {"nvidia/cu13", "nvidia/cuda_nvrtc"}) {
    if (const auto folder = in_site_packages(package)) roots.push_back(*folder);
  }
  std::vector<std::vector<std::string>> releases;
  for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}) {
    releases.push_back(library_candidates(name, roots));
  }
  return releases;
}

}  // namespace

std::shared_ptr<const Nvrtc> Nvrtc::find(int capability, int driver_version) {
  const int newest = std::min(driver_version / 1000, capability < 75 ? 12 : 13);
  const std::string remedy = fmt::format(
      "install NVRTC {} with pip install 'fluvia[cuda]' or from the CUDA toolkit, and set FLUVIA_NVRTC to "
      "its libnvrtc.so if it is in no standard place",
      newest);
  std::string obstacle;
  for (const auto& places : candidates()) {
    std::shared_ptr<const Nvrtc> compiler;
    try {
      compiler = load_library<Nvrtc>(places, remedy);
    } catch (const InputError& missing) {
      if (obstacle.empty()) obstacle = missing.what();
      continue;
    }
    // A driver loads machine code from any compiler of its major release, but no PTX newer than itself.
    const int version = compiler->version_;
    const bool machine_code = std::ranges::binary_search(compiler->capabilities_, capability);
    const bool loads = machine_code ? version / 1000 <= driver_version / 1000 : version <= driver_version;
    const bool knows_card = capability >= compiler->capabilities_.front();
    if (loads && knows_card) return compiler;
    obstacle = fmt::format("NVRTC {}.{} is too new for {}; {}", version / 1000, version % 1000 / 10,
                           knows_card ? "the driver" : fmt::format("sm_{}", capability), remedy);
  }
  throw InputError(obstacle);
}

Nvrtc::Nvrtc(const std::filesystem::path& file) : RuntimeCompiler(file, "nvrtc") {
  int major = 0;
  int minor = 0;
  Call<int*, int*>(*this, "nvrtcVersion")(&major, &minor);
  version_ = 1000 * major + 10 * minor;
  int count = 0;
  Call<int*>(*this, "nvrtcGetNumSupportedArchs")(&count);
  capabilities_.resize(count);
  Call<int*>(*this, "nvrtcGetSupportedArchs")(capabilities_.data());
  // NVRTC opens this by its bare name, which the loader knows only in standard places or once it is loaded.
  const auto builtins = file.parent_path() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
  if (std::filesystem::exists(builtins)) builtins_.emplace(builtins);
}

RuntimeCompiler::Recipe Nvrtc::recipe(int capability) const {
  const int known = *std::prev(std::ranges::upper_bound(capabilities_, capability));
  const bool exact = known == capability;
  return {{"--std=c++17", "--device-as-default-execution-space", "--disable-warnings", "--generate-line-info",
           fmt::format("--gpu-architecture={}_{}", exact ? "sm" : "compute", known)},
          {exact ? "CUBIN" : "PTX"}};
}

}  // namespace fluvia::device
