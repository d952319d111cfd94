#include "device/gpu/vendor_library.hpp"

#include <fmt/core.h>
#include <link.h>

#include "base/process.hpp"

namespace fluvia::device {

void VendorLibrary::check(int status, const std::string& function) const {
  if (status != 0) throw Error(fmt::format("{} failed: {}", function, describe(status)));
}

std::vector<std::string> library_candidates(const std::string& name, const std::vector<std::string>& roots) {
  std::vector<std::string> candidates = {name};
  for (const std::string& root : roots) {
    const auto folder = root.starts_with('$') ? environment(root.c_str() + 1) : root;
    if (folder) candidates.insert(candidates.end(), {*folder + "/lib64/" + name, *folder + "/lib/" + name});
  }
  return candidates;
}

std::filesystem::path locate_library(const std::vector<std::string>& candidates, const std::string& remedy) {
  std::string reason;
  for (const std::string& file : candidates) {
    if (void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE)) {
      const link_map* loaded = nullptr;
      if (dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0) return loaded->l_name;
    }
    // A file that is there and does not load says more than one that is missing.
    if (reason.empty() || std::filesystem::exists(file)) reason = dlerror();
  }
  throw InputError(fmt::format("{}; {}", reason, remedy));
}

}  // namespace fluvia::device
