#include "run/folder.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "fluvia/error.hpp"
#include "run/record.hpp"
#include "run/unlisted_run.hpp"

namespace fluvia::run {
namespace {

namespace fs = std::filesystem;

/// The name that a file has within a folder, links being followed. It is empty for a file elsewhere.
fs::path name_within(const fs::path& folder, const fs::path& file) {
  const fs::path name =
      fs::weakly_canonical(fs::absolute(file)).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  return name.empty() || *name.begin() == ".." ? fs::path() : name;
}

bool is_taken(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

bool is_implied(const std::string& name) {
  return name == record_name || name == checkpoint_name || name == report_name;
}

/// `write_file` writes NAME.THREAD.partial, and then renames it.
bool is_half_written(const std::string& name) {
  return fnmatch("*.+([0-9]).partial", name.c_str(), FNM_EXTMATCH) == 0;
}

/// An archived run may be read-only.
void copy_writable(const fs::path& from, const fs::path& to) {
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

/// The lock has the list while a run lives and after it is killed, and run.json has it otherwise.
std::optional<std::vector<std::string>> stored_list(const fs::path& folder) {
  if (std::vector<std::string> names = FolderLock::names_in(folder); !names.empty()) return names;
  std::optional<Record> record = Record::read(folder / record_name);
  return record ? std::move(record->files) : std::nullopt;
}

}  // namespace

std::vector<std::string> result_files(const fs::path& folder) {
  std::vector<std::string> names;
  if (auto listed = stored_list(folder)) {
    names = std::move(*listed);
  } else {
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied))
      names.push_back(entry.path().lexically_relative(folder));
  }
  std::erase_if(names, [&](const std::string& name) {
    return is_implied(name) || !fs::is_regular_file(folder / name);
  });
  return names;
}

Folder::~Folder() {
  if (!list_in_lock_) return;
  const std::optional<Record> record = Record::read(path_ / record_name);
  if (record && record->files == names_) lock_->cut_to({});
}

void Folder::hold(const std::string& solver, const Job& job) {
  lock_.emplace(path_);
  if (empty()) return;
  for (const auto* files : {&job.files, &job.parts}) {
    for (const fs::path& file : *files) {
      if (fs::path name = name_within(path_, file); !name.empty()) inputs_.push_back(std::move(name));
    }
  }
  std::optional<std::vector<std::string>> earlier = stored_list(path_);
  if (const auto record = earlier ? std::nullopt : Record::read(path_ / record_name)) {
    earlier = files_of_unlisted_run(path_, *record);
    if (record->solver == solver) earlier->insert(earlier->end(), job.results.begin(), job.results.end());
  }
  holds_run_ = earlier.has_value();
  for (const std::string& name : earlier.value_or(std::vector<std::string>())) {
    const fs::path actual = name_within(path_, path_ / name);
    if (!actual.empty() && !is_input(actual) && !places_.contains(name)) enter(name);
  }
}

bool Folder::empty() const {
  return std::ranges::all_of(fs::directory_iterator(path_), [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return name == FolderLock::file_name || (name.starts_with(record_name) && is_half_written(name));
  });
}

bool Folder::is_input(const std::string& name) const {
  return std::ranges::count(inputs_, fs::path(name)) > 0;
}

void Folder::require_free(const Job& job) const {
  for (const char* name : {record_name, checkpoint_name, report_name}) {
    if (!holds_run_) require_free(name);
  }
  for (const std::string& name : job.results) {
    if (!places_.contains(name)) require_free(name);
  }
}

void Folder::require_free(const std::string& name) const {
  const fs::path file = path_ / name;
  if (name_within(path_, file).empty())
    throw InputError({file.string()},
                     "this result would lie outside the output folder; give that place as --out");
  if (!is_taken(file)) return;
  throw InputError(
      {file.string()},
      fmt::format("a result would replace this file, which {}; move it, or choose another --out",
                  is_input(name) ? "is an input of the run" : "no run in this folder has written"));
}

void Folder::enter(const std::string& name) {
  places_[name] = names_.size();
  names_.push_back(name);
}

/// A run that is refused must change nothing, so the lock gets the list only with the first change.
void Folder::store_list() {
  if (list_in_lock_) return;
  if (FolderLock::names_in(path_) == names_) {
    lock_->cut_to(names_);  // A kill may have left half a line.
  } else {
    lock_->cut_to({});
    lock_->append(names_);
  }
  list_in_lock_ = true;
}

fs::path Folder::file(const std::string& name) {
  fs::path place = path_ / name;
  const std::scoped_lock turn(mutex_);
  if (!lock_) return place;
  if (!places_.contains(name)) {
    require_free(name);
    store_list();
    lock_->append({&name, 1});
    enter(name);
  }
  if (name.find('/') != std::string::npos) fs::create_directories(place.parent_path());
  return place;
}

fs::path Folder::table(const std::string& name) {
  fs::path place = file(name);
  const std::scoped_lock turn(mutex_);
  if (lock_) tables_[places_.at(name)] = {};
  return place;
}

void Folder::rename(const std::function<std::string(const std::string&)>& new_name) {
  bool changed = false;
  for (std::size_t place = 0; place < names_.size(); ++place) {
    const std::string name = new_name(names_[place]);
    if (name == names_[place]) continue;
    // A run that was killed here has moved some files, and has not changed the list.
    if (is_taken(path_ / names_[place])) {
      require_free(name);
      fs::rename(path_ / names_[place], path_ / name);
    }
    places_.erase(std::exchange(names_[place], name));
    places_[name] = place;
    changed = true;
  }
  if (!changed) return;
  list_in_lock_ = false;
  store_list();
}

Folder::Mark Folder::mark() {
  for (auto& [place, checksum] : tables_) checksum.extend(path_ / names_[place]);
  return {.files = names_.size(), .tables = tables_};
}

void Folder::require_intact(const fs::path& folder, const Mark& mark) {
  const std::vector<std::string> names = stored_list(folder).value_or(std::vector<std::string>());
  if (names.size() < mark.files) {
    throw InputError({(folder / record_name).string()},
                     "this is not the record of the run that wrote the checkpoint; restore it, or start "
                     "again with --force");
  }
  for (const auto& [place, expected] : mark.tables) {
    const fs::path file = folder / names.at(place);
    Checksum found;
    found.extend(file, expected.bytes);
    if (found == expected) continue;
    throw InputError(
        {file.string()},
        "rows from before the checkpoint are missing or have changed, as when a spreadsheet saves "
        "the file; restore it, or start again with --force");
  }
}

void Folder::keep_first(std::size_t count) {
  store_list();
  if (!holds_run_) return;
  std::set<fs::path> folders = {""};
  for (const std::string& name : names_) folders.insert(fs::path(name).parent_path());
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    for (const auto& entry : fs::directory_iterator(path_ / folder, ignored)) {
      const fs::path name = folder / entry.path().filename();
      const std::string whole = fs::path(name).replace_extension();
      const bool of_own = name.extension() == ".partial" && (places_.contains(whole) || is_implied(whole));
      if ((of_own || is_half_written(name)) && !is_input(name)) fs::remove(entry);
    }
  }
  for (; names_.size() > count; names_.pop_back()) {
    places_.erase(names_.back());
    fs::remove(path_ / names_.back());
    // The folders that the file leaves empty go too.
    for (fs::path folder = fs::path(names_.back()).parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (fs::is_symlink(path_ / folder) || !fs::remove(path_ / folder, ignored)) break;
    }
  }
  lock_->cut_to(names_);
}

void Folder::copy_from(const fs::path& origin, std::size_t count) {
  std::optional<std::vector<std::string>> names = stored_list(origin);
  if (!names) names = result_files(origin);
  names->resize(std::min(count, names->size()));
  for (const std::string& name : *names) {
    const fs::path copy = file(name);
    if (fs::is_regular_file(origin / name)) copy_writable(origin / name, copy);
  }
  const fs::path partial = path_ / (std::string(checkpoint_name) + ".partial");
  copy_writable(origin / checkpoint_name, partial);
  fs::rename(partial, path_ / checkpoint_name);
}

}  // namespace fluvia::run
