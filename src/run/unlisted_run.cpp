#include "run/unlisted_run.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <fstream>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "formats/vtk_reader.hpp"

namespace fluvia::run {
namespace {

/// In the extended syntax of `fnmatch`.
std::vector<std::string> name_patterns(const Record& record) {
  if (record.solver == "reservoir") return {"summary.csv", "grid.vtu", "fields.pvd", "fields/+([0-9]).vtu"};
  if (record.solver == "ode") return {"@(final|series|summaries).csv", "results.h5"};
  if (record.solver == "gradient") return {"@(curves|taylor).csv", "gradient.@(csv|vtu)"};
  if (record.solver == "optimize") return {"@(curves|objective).csv", "parameters.@(csv|vtu)"};
  if (record.solver == "cfd") return {"@(writer|tavg)?(-*).pvd", "writer?(-*)-stopped.vtu"};
  if (record.solver == "mhd") {
    return {"@(history|final).csv", "mhd.pvd", "mhd_+([0-9]).vtu", "repairs.@(vtu|bov|dat)",
            "@(rho|p|[vB][xyz]|p_mag)_[0-9][0-9][0-9]+([0-9]).@(bov|dat)"};
  }
  if (record.solver != "flood") return {};
  std::vector<std::string> patterns = {"@(balance|gauges|peaks).csv",
                                       "@(flood|timeseries).pvd",
                                       "@(depth|level|speed|concentration_*)_+([0-9.])s.tif",
                                       "@(max_depth|max_speed|max_hazard|arrival_time|infiltrated).tif",
                                       "flood_+([0-9.])s.vtu",
                                       "maxima.vtu"};
  if (to_lower(record.input).ends_with(".json")) patterns.emplace_back("+([0-9.]).txt");
  return patterns;
}

bool is_eclipse_result(const std::filesystem::path& name, const Record& record) {
  const auto setting = record.settings.find("output.eclipse");
  if (record.solver != "reservoir" ||
      (setting != record.settings.end() && to_lower(setting->second) == "false"))
    return false;
  return name == std::filesystem::path(record.input).filename().replace_extension(name.extension()) &&
         fnmatch(".@(EGRID|INIT|SMSPEC|UNSMRY|UNRST)", name.extension().c_str(), FNM_EXTMATCH) == 0;
}

/// A user's own include files have the same names.
bool is_include_of_search(const std::filesystem::path& file, const Record& record) {
  if (record.solver != "optimize" || file.extension() != ".INC") return false;
  std::string line;
  std::getline(std::ifstream(file), line);
  return line.starts_with("-- Include this ");
}

std::vector<formats::VtkFrame> frames_in(const std::filesystem::path& index) {
  try {
    return formats::read_vtk_series(index);
  } catch (const Error&) {
    return {};  // A damaged index must not stand in the way of --force.
  }
}

}  // namespace

std::vector<std::string> files_of_unlisted_run(const std::filesystem::path& folder, const Record& record) {
  const std::vector<std::string> patterns = name_patterns(record);
  std::vector<std::string> names;
  std::error_code ignored;
  for (const std::filesystem::path part : {"", "fields"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder / part, ignored)) {
      const std::filesystem::path name = part / entry.path().filename();
      const auto matches = [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH | FNM_PATHNAME) == 0;
      };
      if (std::ranges::none_of(patterns, matches) && !is_eclipse_result(name, record) &&
          !is_include_of_search(entry.path(), record))
        continue;
      names.push_back(name);
      if (name.extension() != ".pvd") continue;
      for (const formats::VtkFrame& frame : frames_in(entry.path()))
        names.push_back(frame.file.lexically_relative(folder).lexically_normal());
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace fluvia::run
