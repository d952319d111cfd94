#pragma once

#include <filesystem>
#include <optional>

namespace fluvia {

/// A file or folder among the Python packages that Fluvia was installed with, such as "fluvia/kernels" or
/// "ziglang/zig". None if it is missing, or if this code is not running from the Python package.
std::optional<std::filesystem::path> in_site_packages(const std::filesystem::path& name);

}  // namespace fluvia
