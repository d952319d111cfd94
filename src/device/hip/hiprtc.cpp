#include "device/hip/hiprtc.hpp"

namespace fluvia::device {

std::shared_ptr<const Hiprtc> Hiprtc::find() {
  return load_library<Hiprtc>(rocm_candidates("libhiprtc"), rocm_remedy);
}

std::vector<std::string> rocm_candidates(const std::string& library) {
  std::vector<std::string> all;
  for (const char* release : {".so.7", ".so.6"}) {
    const auto places = library_candidates(library + release, {"$ROCM_PATH", "/opt/rocm"});
    all.insert(all.end(), places.begin(), places.end());
  }
  return all;
}

}  // namespace fluvia::device
