#pragma once

#include <map>
#include <string>

namespace fluvia::cross {

/// What tests/cross/allowances.txt lets one kernel do.
struct Allowance {
  int spilled_bytes = 0;
  bool doubles = false;
};

std::map<std::string, Allowance> read_allowances();

}  // namespace fluvia::cross
