#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace fluvia::reservoir {

class Mesh;

/// One keyword of the SUMMARY section, or one record of a keyword for blocks or connections.
struct SummaryRequest {
  std::string mnemonic;
  std::vector<std::string> names;  ///< Patterns for wells or groups; none stands for all.
  std::vector<int> numbers;        ///< The deck's numbers of regions or aquifers; none stands for all.
  int cell = -1;                   ///< A Cartesian index; -1 stands for all of a well's connections.
};

/// What only the result files need.
struct Reporting {
  units::System units = units::metric;
  std::shared_ptr<const Mesh> mesh;
  std::vector<double> map_axes;  ///< MAPAXES, or empty.
  std::string map_units;
  std::map<std::string, std::vector<float>> rock;  ///< PORO, NTG and PERMX to PERMZ, in the deck's units.
  std::vector<SummaryRequest> summary;
  std::vector<bool> fields_wanted;  ///< At each report time, by RPTRST and RPTSCHED.
};

}  // namespace fluvia::reservoir
