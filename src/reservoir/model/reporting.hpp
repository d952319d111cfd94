#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "reservoir/model/field_state.hpp"

namespace fluvia::reservoir {

class Mesh;

/// One keyword of the SUMMARY section, or one record of a keyword for blocks or connections.
struct SummaryRequest {
  std::string mnemonic;
  std::vector<std::string> names;  ///< Patterns for wells or groups; none stands for all.
  /// The deck's numbers of regions, aquifers, segments or completions; none stands for all.
  std::vector<int> numbers;
  int cell = -1;  ///< A `Grid::address`; -1 stands for all of a well's connections.
  int local_grid = -1;
};

/// The FIP array that a vector of regions is about, such as ABC for RPR__ABC. Empty for FIPNUM.
inline std::string region_set_of(const std::string& mnemonic) {
  const std::string set = mnemonic.size() > 5 ? mnemonic.substr(5) : "";
  return set == "NUM" ? "" : set;
}

/// The cells of a well whose state goes into the RFT file.
struct FormationTest {
  int well = 0;
  int local_grid = -1;
  std::vector<Connection> connections;
  bool with_flows = false;
};

/// What only the result files need.
struct Reporting {
  units::System units = units::metric;
  std::shared_ptr<const Mesh> mesh;
  std::vector<double> map_axes;  ///< MAPAXES, or empty.
  std::string map_units;
  std::map<std::string, std::vector<float>> rock;  ///< PORO, NTG and PERMX to PERMZ, in the deck's units.
  std::vector<SummaryRequest> summary;
  std::vector<double> pressure_limits;                ///< PRESLIM, for each cell; or empty.
  std::vector<bool> fields_wanted;                    ///< At each report time, by RPTRST and RPTSCHED.
  std::set<std::string> more_fields;                  ///< What RPTRST asks for beyond the solution.
  std::multimap<int, FormationTest> formation_tests;  ///< By the number of report steps before them.
  std::vector<std::pair<int, int>> region_pairs;      ///< Of FIPNUM, from 0: those whose flows SUMMARY wants.
  int first_step = 0;                                 ///< The number of the report at which a restart begins.
};

}  // namespace fluvia::reservoir
