#pragma once

#include <string_view>

namespace fluvia {

/// A text that the build copies into the library.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace fluvia
