#pragma once

#include <string>
#include <vector>

#include "reservoir/kernels/step_error.hpp"
#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

/// Such as "cell (3, 1, 2)", for an active cell. On the root alone.
std::string name_of_cell(const Case& model, int cell);

/// Watches for cells that leave the range of a table or a correlation. All ranks make the same calls.
class TableRanges {
 public:
  TableRanges(const Case& model, const Cells& cells, run::StateSet& state);

  /// A note for each table that a cell has now left for the first time. Throws Error where brine would boil.
  std::vector<std::string> check(const CellChange& change);
  /// Such as "at 3 bar, outside PVDG (40 to 440 bar)".
  std::string describe_pressure(double pressure) const;

 private:
  /// The widest of all regions.
  struct Range {
    std::string table;
    bool of_temperature = false;
    const char* beyond = "";  ///< What holds outside it.
    double low = unlimited;
    double high = -unlimited;
  };

  void include(const Range& kind, const std::vector<double>& rows);
  std::string text_of(double value, bool is_temperature) const;
  std::string text_of(const Range& range) const;
  /// Of all cells, on the root.
  std::vector<double> values(bool temperatures) const;
  void require_liquid_brine(const CellChange& change) const;

  const Case& model_;
  const Cells& cells_;
  std::vector<Range> ranges_;
  double hottest_at_start_ = 0;
  std::vector<int> noted_;  ///< The ranges that have been left.
};

}  // namespace fluvia::reservoir
