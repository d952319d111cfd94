#pragma once

#include <filesystem>
#include <string_view>

namespace fluvia::standin {

/// A shared library with a module's kernels, as machine.h describes them. It is kept in the user's cache
/// folder. Throws if the PTX cannot be translated.
std::filesystem::path translate(std::string_view ptx);

}  // namespace fluvia::standin
