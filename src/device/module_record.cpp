#include "device/module_record.hpp"

#include <fmt/core.h>

#include <iomanip>
#include <sstream>

#include "base/files.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {

void record_module(const ModuleSource& source, const std::filesystem::path& folder) {
  std::ostringstream record;
  record << std::quoted(source.name) << ' ' << source.headers.size() << ' ' << source.kernels.size() << ' '
         << source.scratch_bytes << '\n';
  for (const std::string& header : source.headers) record << std::quoted(header) << '\n';
  for (const auto& [type, bytes, launch] : source.kernels) {
    record << std::quoted(type) << ' ' << bytes << ' ' << static_cast<int>(launch.shape) << ' '
           << static_cast<int>(launch.work) << ' ' << launch.team_size << ' ' << launch.totals << '\n';
  }
  record << std::quoted(source.spec) << '\n';
  std::filesystem::create_directories(folder);
  const std::size_t hash = std::hash<std::string>{}(record.str());
  write_file(folder / fmt::format("{}-{:016x}.module", source.name, hash), record.str());
}

ModuleSource read_recorded_module(const std::filesystem::path& file) {
  std::istringstream record(read_file(file));
  ModuleSource source;
  std::size_t headers = 0;
  std::size_t kernels = 0;
  record >> std::quoted(source.name) >> headers >> kernels >> source.scratch_bytes;
  source.headers.resize(headers);
  source.kernels.resize(kernels);
  for (std::string& header : source.headers) record >> std::quoted(header);
  for (auto& [type, bytes, launch] : source.kernels) {
    int shape = 0;
    int work = 0;
    record >> std::quoted(type) >> bytes >> shape >> work >> launch.team_size >> launch.totals;
    launch.shape = static_cast<Shape>(shape);
    launch.work = static_cast<Work>(work);
  }
  if (!(record >> std::quoted(source.spec))) throw InputError({file.string()}, "not a recorded module");
  return source;
}

}  // namespace fluvia::device
