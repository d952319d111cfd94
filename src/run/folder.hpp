#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "run/fingerprint.hpp"
#include "run/folder_lock.hpp"

namespace fluvia::run {

/// Every run has these, so its list leaves them out.
inline constexpr const char* record_name = "run.json";
inline constexpr const char* checkpoint_name = "checkpoint.h5";
inline constexpr const char* report_name = "report.html";

/// The result files of the run in a folder, by their names within it. For a run of release 0.1, which kept no
/// list, they are all that the folder holds.
std::vector<std::string> result_files(const std::filesystem::path& folder);

/// A run's output folder, with the list of the files in it that are the run's own. The run writes and removes
/// no other. Only the root calls `hold`; on the other ranks `file` and `table` just give the path.
class Folder {
 public:
  /// How far the files had come at a checkpoint.
  struct Mark {
    std::size_t files = 0;                   ///< The length of the list.
    std::map<std::size_t, Checksum> tables;  ///< By their places in the list.
  };

  explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}
  ~Folder();

  const std::filesystem::path& path() const { return path_; }

  /// Where to write the result `name`, which joins the list. Its folder is made. Throws InputError if a file
  /// that is not the run's own is there, or if the name leads out of the folder. Any thread may call this.
  std::filesystem::path file(const std::string& name);
  /// The same for a file that only grows, and that a resumed run continues. It must be flushed at a
  /// checkpoint.
  std::filesystem::path table(const std::string& name);

  /// Gives each file of the list the name that `new_name` makes of its present one.
  void rename(const std::function<std::string(const std::string&)>& new_name);

  // The rest is for the session.

  /// Takes the lock, and takes over the list of the run that was here before, less the job's inputs.
  void hold(const std::string& solver, const Job& job);
  bool holds_run() const { return holds_run_; }
  bool empty() const;
  /// Throws InputError if a file that is not the run's own has one of the names that the job needs.
  void require_free(const Job& job) const;
  const std::vector<std::string>& names() const { return names_; }

  Mark mark();
  /// Throws InputError if a table of the run in `folder` no longer begins as it did at the mark.
  static void require_intact(const std::filesystem::path& folder, const Mark& mark);
  /// Removes all but the first `count` files of the list, and what a killed run has left half written.
  void keep_first(std::size_t count);
  /// Copies the checkpoint of the run in another folder, and the first `count` files of its list.
  void copy_from(const std::filesystem::path& origin, std::size_t count);

 private:
  void require_free(const std::string& name) const;
  bool is_input(const std::string& name) const;
  void enter(const std::string& name);
  void store_list();

  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
  std::vector<std::filesystem::path> inputs_;  ///< Those inside the folder, by their names there.
  bool holds_run_ = false;
  bool list_in_lock_ = false;
  std::mutex mutex_;
  std::vector<std::string> names_;  ///< In the order in which the files were first written.
  std::unordered_map<std::string, std::size_t> places_;
  std::map<std::size_t, Checksum> tables_;
};

}  // namespace fluvia::run
