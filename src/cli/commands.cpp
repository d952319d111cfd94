#include "cli/commands.hpp"

namespace fluvia::cli {

std::vector<SolverCommand> solver_commands() { return {}; }

std::vector<QueryCommand> query_commands() { return {}; }

}  // namespace fluvia::cli
