#include "device/kernel_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "base/files.hpp"
#include "base/interruption.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {
namespace {

constexpr std::size_t checksum_length = 8;

std::string checksum(std::string_view bytes) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::atomic<int> compilations_begun = 0;

std::string entry_name(std::string_view module, std::string_view key) {
  return fmt::format("{}-{:016x}{}", module, std::hash<std::string_view>{}(key), checksum(key));
}

bool is_entry_name(std::string_view name) {
  constexpr std::size_t digits = 16 + checksum_length;
  const std::size_t dash = name.find_last_not_of("0123456789abcdef");
  return dash != std::string_view::npos && name[dash] == '-' && name.size() - dash - 1 == digits;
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

double KernelCache::default_limit() {
  const std::string given = environment("FLUVIA_CACHE_MB").value_or("2000");
  const std::optional<double> megabytes = parse_number(given);
  if (!megabytes || *megabytes < 0)
    throw InputError(
        fmt::format("FLUVIA_CACHE_MB is \"{}\"; give a number of megabytes, such as 500", given));
  return 1e6 * *megabytes;
}

KernelCache::KernelCache(const std::filesystem::path& folder, double limit)
    : folder_(own_folder(std::filesystem::absolute(folder))), limit_(limit) {
  if (!folder_.empty()) return;
  folder_ = own_folder(std::filesystem::absolute(temporary_cache()));
  remark_ = fmt::format("{} cannot be written, so kernels are {}", folder.string(),
                        folder_.empty() ? "not kept" : "kept in " + folder_.string());
}

KernelCache::Entry KernelCache::find_or_compile(std::string_view name, std::string_view key,
                                                const std::function<std::string()>& compile) const {
  if (folder_.empty()) {
    ++compilations_begun;
    return {.binary = compile()};
  }
  const std::filesystem::path file = folder_ / entry_name(name, key);
  if (auto found = find_in(folder_, name, key)) {
    utimensat(AT_FDCWD, file.c_str(), nullptr, 0);  // The time of a file is that of its last use.
    return *std::move(found);
  }
  ++compilations_begun;
  const Turn turn(file.string() + ".lock");
  if (auto found = find_in(folder_, name, key)) return *std::move(found);
  Entry entry{.file = file, .binary = compile()};
  try {
    write_file(file, entry.binary + checksum(entry.binary));
    make_room();
  } catch (const std::runtime_error&) {
    entry.file.clear();  // The disk or the quota is full, which costs the next run a compilation.
  }
  return entry;
}

std::optional<KernelCache::Entry> KernelCache::find_in(const std::filesystem::path& folder,
                                                       std::string_view name, std::string_view key) {
  Entry entry{.file = folder / entry_name(name, key)};
  std::string stored;
  try {
    stored = read_file(entry.file);
  } catch (const InputError&) {
    return {};
  }
  entry.binary = stored.substr(0, stored.size() - std::min(stored.size(), checksum_length));
  if (entry.binary.empty() || !stored.ends_with(checksum(entry.binary))) return {};
  return entry;
}

std::vector<KernelCache::Listed> KernelCache::list(const std::filesystem::path& folder) {
  std::vector<Listed> entries;
  std::error_code gone;  // Another run may be making room.
  for (const auto& file : std::filesystem::directory_iterator(folder, gone)) {
    if (!is_entry_name(file.path().filename().native())) continue;
    const auto last_used = file.last_write_time(gone);
    const auto bytes = static_cast<double>(file.file_size(gone));
    if (!gone) entries.push_back({.last_used = last_used, .file = file.path(), .bytes = bytes});
  }
  std::ranges::sort(entries, {}, &Listed::last_used);
  return entries;
}

int KernelCache::compilations() { return compilations_begun; }

void KernelCache::make_room() const {
  const std::vector<Listed> entries = list(folder_);
  double bytes = 0;
  for (const Listed& entry : entries) bytes += entry.bytes;
  for (const Listed& entry : entries) {
    if (bytes <= limit_) return;
    unlink(entry.file.c_str());
    bytes -= entry.bytes;
  }
}

std::string file_identity(const std::filesystem::path& file) {
  const auto resolved = std::filesystem::canonical(file);
  return fmt::format("{} {} {}", resolved.string(), std::filesystem::file_size(resolved),
                     std::filesystem::last_write_time(resolved).time_since_epoch().count());
}

}  // namespace fluvia::device
