#include "base/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <algorithm>
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia {

std::string read_file(const std::filesystem::path& path) {
  std::error_code failure;
  const auto size = std::filesystem::file_size(path, failure);
  if (failure) throw InputError({path.string()}, "cannot read the file: " + failure.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError({path.string()}, fmt::format("cannot read the file: {}", std::strerror(errno)));
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path) {
  std::string text = read_file(path);
  if (text.find('\0') != std::string::npos)
    throw InputError({path.string()}, "this is binary or UTF-16, not UTF-8 text; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path partial = fmt::format("{}.{}.partial", path.string(), gettid());
  std::ofstream stream(partial, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) {
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw Error(fmt::format("{}: cannot write {}: {}", path.string(), format_bytes(bytes.size()), reason));
  }
  std::filesystem::rename(partial, path);
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = parent / "fluvia-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error(fmt::format("{}: cannot make a folder: {}", parent.string(), std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace fluvia
