#include "fluvia/results.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/data.hpp"
#include "fluvia/error.hpp"
#include "run/folder.hpp"
#include "run/result_source.hpp"

namespace fluvia {

const std::string& Results::status() const { return source_->record.status; }
const std::vector<std::string>& Results::notes() const { return source_->record.notes; }
const std::map<std::string, long long>& Results::counts() const { return source_->record.counts; }
const std::map<std::string, double>& Results::figures() const { return source_->record.figures; }
const std::map<std::string, std::string>& Results::units() const { return source_->record.units; }
std::string Results::record() const { return source_->record_text(); }

std::vector<std::string> Results::table_names() const {
  std::vector<std::string> names = source_->table_files();
  for (std::string& name : names) {
    if (name.ends_with(".csv")) name.resize(name.rfind('.'));
  }
  return names;
}

DataTable Results::table(const std::string& name) const {
  const std::vector<std::string> names = table_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse_name("table", name, names);
  return source_->table(source_->table_files()[found - names.begin()]);
}

std::vector<double> Results::times() const { return source_->times(); }

std::vector<std::string> Results::field_names() const {
  return source_->field_names(static_cast<int>(times().size()) - 1);
}

NumberArray Results::field(const std::string& name, int frame) const {
  const auto frames = static_cast<int>(times().size());
  const int place = frame < 0 ? frames + frame : frame;
  if ((place < 0 || place >= frames) && frame != -1)
    throw InputError(fmt::format("there is no frame {}; the run has written {}", frame, frames));
  const std::vector<std::string> names = source_->field_names(place);
  if (std::ranges::count(names, name) == 0) refuse_name("field", name, names);
  return source_->field(name, place);
}

void Results::save(const std::filesystem::path& folder) const {
  run::Folder target(folder);
  target.hold(source_->record.solver, {});
  if (!target.empty()) throw InputError({folder.string()}, "the folder is not empty; choose another");
  source_->save(target);
}

}  // namespace fluvia
