#pragma once

#include <span>
#include <string_view>

namespace fluvia::device {

struct EmbeddedHeader {
  std::string_view path;  ///< As `#include` names it.
  std::string_view text;
};

/// All device code, which the build copies into the library.
std::span<const EmbeddedHeader> embedded_headers();

}  // namespace fluvia::device
