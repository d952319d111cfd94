#include "device/kernel_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <thread>

#include "base/files.hpp"
#include "base/interruption.hpp"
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
    try {
      while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        check_interruption();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      }
    } catch (const Interrupted&) {
      close(descriptor_);
      throw;
    }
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

/// `folder` or a private one inside it, or none if this user cannot write there. Whoever can write in the
/// cache can run code in this process.
std::filesystem::path own_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      access(folder.c_str(), W_OK | X_OK) != 0)
    return {};
  if (status.st_uid != geteuid() || (status.st_mode & S_IWOTH) != 0) {
    throw Error(
        fmt::format("{}: the kernel cache must be a folder of your own that others cannot write to; "
                    "set FLUVIA_CACHE_DIR to one",
                    folder.string()));
  }
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) == 0) return folder;
  if (folder.filename() != "private") return own_folder(folder / "private");
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  return folder;
}

std::filesystem::path temporary_cache() {
  return std::filesystem::temp_directory_path() / fmt::format("fluvia-kernels-{}", geteuid());
}

}  // namespace

std::filesystem::path KernelCache::default_folder() {
  if (const auto folder = environment("FLUVIA_CACHE_DIR")) return *folder;
  if (const auto folder = environment("XDG_CACHE_HOME")) return *folder + "/fluvia/kernels";
  if (const auto folder = environment("HOME")) return *folder + "/.cache/fluvia/kernels";
  return temporary_cache();
}

KernelCache::KernelCache(const std::filesystem::path& folder)
    : folder_(own_folder(std::filesystem::absolute(folder))) {
  if (!folder_.empty()) return;
  folder_ = own_folder(std::filesystem::absolute(temporary_cache()));
  remark_ = fmt::format("{} cannot be written, so kernels are {}", folder.string(),
                        folder_.empty() ? "not kept" : "kept in " + folder_.string());
}

KernelCache::Entry KernelCache::find_or_compile(std::string_view name, std::string_view key,
                                                const std::function<std::string()>& compile) const {
  if (folder_.empty()) return {.binary = compile()};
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
  try {
    write_file(entry.file, entry.binary + checksum(entry.binary));
  } catch (const std::runtime_error&) {
    entry.file.clear();  // The disk or the quota is full, which costs the next run a compilation.
  }
  return entry;
}

std::string file_identity(const std::filesystem::path& file) {
  const auto resolved = std::filesystem::canonical(file);
  return fmt::format("{} {} {}", resolved.string(), std::filesystem::file_size(resolved),
                     std::filesystem::last_write_time(resolved).time_since_epoch().count());
}

}  // namespace fluvia::device
