#include "base/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"

namespace fluvia {
namespace {

/// The least limit of this process's control group and those above it, in either version of cgroups.
double within_control_groups(double bytes) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find(":/") + 2);; group = group.parent_path()) {
      std::ifstream file(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double limit = 0; file >> limit) bytes = std::min(bytes, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

double limit_on(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace

double machine_memory() {
  static const double bytes =
      within_control_groups(static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)));
  return bytes;
}

void require_memory(double bytes, const std::string& what, const Location& where, int processes) {
  const auto require = [&](double needed, double limit, const char* whose) {
    if (needed <= limit) return;
    const std::string message = fmt::format("{} needs over {} of memory, and {} {}", what,
                                            format_bytes(needed), whose, format_bytes(limit));
    throw where.file.empty() ? TooLarge(message) : TooLarge(where, message);
  };
  require(processes * bytes, machine_memory(), "this machine or job has");
  require(bytes, limit_on(RLIMIT_AS), "ulimit -v allows");
  require(bytes, limit_on(RLIMIT_DATA), "ulimit -d allows");
}

}  // namespace fluvia
