#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reservoir/summary/measures.hpp"
#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// A field beyond the solution, which a mnemonic of RPTRST asks for.
struct RequestedField {
  std::string name;
  Measure measure;
  std::function<std::vector<double>(const Readings&)> values;  ///< In SI units.
};

std::vector<RequestedField> requested_fields(const Case& model);

/// For the user: the mnemonics of RPTRST whose fields are not written. Empty if there are none.
std::string note_on_unwritten_fields(const Case& model);

}  // namespace fluvia::reservoir
