#include <cstdint>

#include "base/process.hpp"
#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string target = fluvia::environment("FLUVIA_FUZZ").value_or("deck");
  fluvia::fuzz::accepts(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
