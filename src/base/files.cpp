#include "base/files.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <algorithm>
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia {
namespace {

std::string from_utf16(std::string bytes, const std::filesystem::path& path) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t decoder = iconv_open("UTF-8", "UTF-16");
  iconv(decoder, &from, &unread, &to, &room);
  iconv_close(decoder);
  if (unread > 0) throw InputError({path.string()}, "this UTF-16 text cannot be decoded; save it as UTF-8");
  text.resize(text.size() - room);
  return text;
}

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

std::string read_text(const std::filesystem::path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(std::move(text), path);
  if (text.find('\0') != std::string::npos)
    throw InputError({path.string()},
                     "this is binary, or UTF-16 without a byte-order mark; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n' && !(text[at + 1] == '\r' && text[at + 2] == '\n')) text[at] = '\n';
  }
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
