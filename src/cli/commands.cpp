#include "cli/commands.hpp"

#include "device/open_device.hpp"

namespace fluvia::cli {

std::vector<SolverCommand> solver_commands() { return {}; }

std::vector<QueryCommand> query_commands() {
  return {{"devices", "List what can run here, and why the rest cannot", device::describe_devices}};
}

}  // namespace fluvia::cli
