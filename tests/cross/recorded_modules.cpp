#include "cross/recorded_modules.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <tuple>

#include "base/process.hpp"
#include "device/module_record.hpp"
#include "fluvia/error.hpp"

namespace fluvia::cross {

using device::ModuleSource;

namespace {

/// A Spec with more switches on has more of its kernels' code compiled.
int features_on(const ModuleSource& module) {
  constexpr std::string_view on = "= true";
  int count = 0;
  for (std::size_t at = module.spec.find(on); at != std::string::npos; at = module.spec.find(on, at + 1))
    ++count;
  return count;
}

}  // namespace

std::vector<ModuleSource> recorded_modules() {
  const std::filesystem::path folder = environment("FLUVIA_RECORD_MODULES").value_or(FLUVIA_MODULES_DIR);
  if (!std::filesystem::exists(folder)) {
    throw Error(folder.string() + " holds no modules; run the other tests first, through ctest");
  }
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::vector<ModuleSource> modules;
  for (const auto& file : files) modules.push_back(device::read_recorded_module(file));
  return modules;
}

std::vector<ModuleSource> covering(const std::vector<ModuleSource>& modules) {
  std::set<std::pair<std::string, bool>> covered;
  const auto merit = [&](const ModuleSource& module) {
    const auto is_new = [&](const auto& kernel) {
      return !covered.contains({kernel.type, is_single_precision(module)});
    };
    return std::tuple(std::ranges::count_if(module.kernels, is_new), features_on(module), module.spec.size());
  };
  std::vector<ModuleSource> chosen;
  for (;;) {
    const auto best = std::ranges::max_element(modules, {}, merit);
    if (best == modules.end() || std::get<0>(merit(*best)) == 0) return chosen;
    for (const auto& kernel : best->kernels) covered.insert({kernel.type, is_single_precision(*best)});
    chosen.push_back(*best);
  }
}

bool is_single_precision(const ModuleSource& module) {
  return module.spec.find("using Scalar = float") != std::string::npos;
}

std::string kernel_name(const std::string& type) {
  const std::string name = type.substr(0, type.find('<'));
  return name.starts_with("fluvia::") ? name.substr(8) : name;
}

std::vector<std::string> declared_kernels(const std::string& header) {
  std::vector<std::string> names;
  std::string space;
  std::string last_struct;
  std::istringstream lines(header);
  for (std::string line; std::getline(lines, line);) {
    std::string keyword;
    std::string name;
    std::istringstream(line) >> keyword >> name;
    if (line.starts_with("namespace ")) space = name;
    if (line.starts_with("struct ") || line.starts_with("class ")) last_struct = name;
    if (keyword == "using" && name == "Launch") names.push_back(kernel_name(space + "::" + last_struct));
  }
  return names;
}

}  // namespace fluvia::cross
