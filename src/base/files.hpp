#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fluvia {

/// The bytes of a file. Throws InputError, with the system's reason, if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// The file that `name` means, relative to `folder`. A name from Windows may have backslashes, and another
/// letter case than the file. The result need not exist.
std::filesystem::path find_file(const std::filesystem::path& folder, std::string name);

/// Replaces a file in one step, so that a reader or a crash sees the old bytes or the new ones.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A new private folder that is removed, with all that it holds, when the object goes.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace fluvia
