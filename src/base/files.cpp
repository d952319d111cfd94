#include "base/files.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia {
namespace {

/// The one entry of a folder that has this name in any letter case, or else the name as it is.
std::filesystem::path entry_named(const std::filesystem::path& folder, const std::filesystem::path& name) {
  std::error_code ignored;
  if (std::filesystem::exists(folder / name, ignored)) return name;
  std::vector<std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    if (to_lower(entry.path().filename().string()) == to_lower(name.string()))
      found.push_back(entry.path().filename());
  }
  return found.size() == 1 ? found[0] : name;
}

}  // namespace

std::filesystem::path find_file(const std::filesystem::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path file = folder;
  for (const std::filesystem::path& part : std::filesystem::path(name)) file /= entry_named(file, part);
  return file;
}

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

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path partial = fmt::format("{}.{}.partial", path.string(), syscall(SYS_gettid));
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
