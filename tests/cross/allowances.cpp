#include "cross/allowances.hpp"

#include <sstream>

#include "base/files.hpp"
#include "fluvia/error.hpp"
#include "support/support.hpp"

namespace fluvia::cross {

std::map<std::string, Allowance> read_allowances() {
  const auto file = testing::project_file("tests/cross/allowances.txt");
  std::map<std::string, Allowance> allowances;
  std::istringstream lines(read_file(file));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream words(line.substr(0, line.find('#')));
    std::string kernel;
    std::string what;
    if (!(words >> kernel)) continue;
    words >> what;
    if (what == "doubles") {
      allowances[kernel].doubles = true;
    } else if (what != "spills" || !(words >> allowances[kernel].spilled_bytes)) {
      throw InputError({file.string(), number}, "write KERNEL spills BYTES, or KERNEL doubles");
    }
  }
  return allowances;
}

}  // namespace fluvia::cross
