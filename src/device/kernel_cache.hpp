#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluvia::device {

/// Compiled modules on disk, private to the user and safe to share between simultaneous runs.
class KernelCache {
 public:
  /// `$FLUVIA_CACHE_DIR`, or else `fluvia/kernels` in the user's cache folder.
  static std::filesystem::path default_folder();
  /// In bytes: `$FLUVIA_CACHE_MB`, or else 2 GB.
  static double default_limit();

  /// If `folder` cannot be written, one among the temporary files serves. Throws if others can write to it.
  /// Beyond `limit` bytes, the entries that have gone unused for longest make room.
  explicit KernelCache(const std::filesystem::path& folder = default_folder(),
                       double limit = default_limit());

  /// Empty if nothing can be stored.
  const std::filesystem::path& folder() const { return folder_; }
  double limit() const { return limit_; }
  /// For the user, if the folder is not the one that was asked for.
  const std::string& remark() const { return remark_; }

  struct Entry {
    /// The binary and a checksum, which loaders ignore. None if it was not stored.
    std::filesystem::path file;
    std::string binary;
  };

  /// The entry for `key`, which names all that shapes the binary: source, options, compiler and
  /// processor. `compile` makes the binary if the entry is missing or damaged.
  Entry find_or_compile(std::string_view name, std::string_view key,
                        const std::function<std::string()>& compile) const;

  /// An intact entry of any folder that a cache has filled.
  static std::optional<Entry> find_in(const std::filesystem::path& folder, std::string_view name,
                                      std::string_view key);

  struct Listed {
    std::filesystem::file_time_type last_used;
    std::filesystem::path file;
    double bytes;
  };

  /// The entries of a folder, the longest unused first. Other files are not listed.
  static std::vector<Listed> list(const std::filesystem::path& folder);

  /// How many modules this process has begun to compile, for any device.
  static int compilations();

 private:
  void make_room() const;

  std::filesystem::path folder_;
  double limit_;
  std::string remark_;
};

/// Tells one installation of a compiler or a library from another without running it.
std::string file_identity(const std::filesystem::path& file);

}  // namespace fluvia::device
