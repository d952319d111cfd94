#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace fluvia::run {

/// The file by which one run holds an output folder. The system frees the lock when the process ends, however
/// it ends. The file also lists the run's files, a name a line, so that those of a killed run are known.
class FolderLock {
 public:
  static constexpr const char* file_name = "run.lock";

  /// Makes the folder if need be. Throws InputError if another run holds it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  /// Removes the file if it lists nothing.
  ~FolderLock();

  /// What the lock in a folder lists, whether its run lives or not.
  static std::vector<std::string> names_in(const std::filesystem::path& folder);

  void append(std::span<const std::string> names);
  /// Cuts the list down to `names`, with which it must begin.
  void cut_to(std::span<const std::string> names);

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace fluvia::run
