#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace fluvia::device {

/// Compiled modules on disk, private to the user and safe to share between simultaneous runs.
class KernelCache {
 public:
  /// `$FLUVIA_CACHE_DIR`, or else `fluvia/kernels` in the user's cache folder.
  static std::filesystem::path default_folder();

  /// If `folder` cannot be written, one among the temporary files serves. Throws if others can write to it.
  explicit KernelCache(const std::filesystem::path& folder = default_folder());

  /// For the user, if the folder is not the one that was asked for.
  const std::string& remark() const { return remark_; }

  struct Entry {
    std::filesystem::path
        file;  ///< The binary and a checksum, which loaders ignore. None if it was not stored.
    std::string binary;
  };

  /// The entry for `key`, which names all that shapes the binary: source, options, compiler and
  /// processor. `compile` makes the binary if the entry is missing or damaged.
  Entry find_or_compile(std::string_view name, std::string_view key,
                        const std::function<std::string()>& compile) const;

 private:
  std::filesystem::path folder_;  ///< Empty if nothing can be stored.
  std::string remark_;
};

/// Tells one installation of a compiler or a library from another without running it.
std::string file_identity(const std::filesystem::path& file);

}  // namespace fluvia::device
