#include "device/kernel_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.hpp"
#include "base/process.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {
namespace {

constexpr std::size_t checksum_length = 8;

std::string checksum(std::string_view bytes) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// Makes the ranks that want one module wait for the first. Where a file system has no locks, all compile.
class Turn {
 public:
  explicit Turn(std::string file)
      : file_(std::move(file)),
        descriptor_(open(file_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
    flock(descriptor_, LOCK_EX);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    unlink(file_.c_str());
    close(descriptor_);
  }

 private:
  std::string file_;
  int descriptor_;
};

/// Whoever can write in the cache can run code in this process. Returns whether the folder is closed to all
/// others.
bool make_own_folder(const std::filesystem::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & S_IWOTH) != 0) {
    throw Error(
        fmt::format("{}: the kernel cache must be a folder of your own that others cannot write to; "
                    "set FLUVIA_CACHE_DIR to one",
                    folder.string()));
  }
  return (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

}  // namespace

std::filesystem::path KernelCache::default_folder() {
  if (const auto folder = environment("FLUVIA_CACHE_DIR")) return *folder;
  if (const auto folder = environment("XDG_CACHE_HOME")) return *folder + "/fluvia/kernels";
  if (const auto folder = environment("HOME")) return *folder + "/.cache/fluvia/kernels";
  return std::filesystem::temp_directory_path() / fmt::format("fluvia-kernels-{}", geteuid());
}

KernelCache::KernelCache(std::filesystem::path folder) : folder_(std::filesystem::absolute(folder)) {
  std::error_code failure;
  std::filesystem::create_directories(folder_.parent_path(), failure);
  if (make_own_folder(folder_)) return;
  folder_ /= "private";
  if (!make_own_folder(folder_)) std::filesystem::permissions(folder_, std::filesystem::perms::owner_all);
}

KernelCache::Entry KernelCache::find_or_compile(std::string_view name, std::string_view key,
                                                const std::function<std::string()>& compile) const {
  Entry entry{folder_ / fmt::format("{}-{:016x}{}", name, std::hash<std::string_view>{}(key), checksum(key))};
  const auto found = [&] {
    if (!std::filesystem::exists(entry.file)) return false;
    const std::string stored = read_file(entry.file);
    entry.binary = stored.substr(0, stored.size() - std::min(stored.size(), checksum_length));
    return !entry.binary.empty() && stored.ends_with(checksum(entry.binary));
  };
  if (found()) return entry;
  const Turn turn(entry.file.string() + ".lock");
  if (found()) return entry;
  entry.binary = compile();
  write_file(entry.file, entry.binary + checksum(entry.binary));
  return entry;
}

std::string file_identity(const std::filesystem::path& file) {
  const auto resolved = std::filesystem::canonical(file);
  return fmt::format("{} {} {}", resolved.string(), std::filesystem::file_size(resolved),
                     std::filesystem::last_write_time(resolved).time_since_epoch().count());
}

}  // namespace fluvia::device
