#include <cstdint>

#include "base/process.hpp"
#include "targets.hpp"

/// The lexer of UDUNITS loses the name that it has just read when a unit turns out to be malformed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:utlex"; }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string target = fluvia::environment("FLUVIA_FUZZ").value_or("deck");
  fluvia::fuzz::accepts(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
