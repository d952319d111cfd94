#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fluvia::formats {

/// What the bytes of `file` unpack to, if they are in the format of xz or gzip. Throws InputError if they are
/// damaged, or would grow more than a thousand times.
std::optional<std::string> unpacked(std::string_view bytes, const std::filesystem::path& file);

}  // namespace fluvia::formats
