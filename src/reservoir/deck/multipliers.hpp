#pragma once

#include <map>
#include <set>

#include "reservoir/deck/read_grid.hpp"

// The factors on transmissibilities: those of cells' sides, of faults and of pairs of regions.

namespace fluvia::reservoir {

/// For each side of each cell, the product of MULTX to MULTZ- and of the faults' multipliers.
class FaceMultipliers {
 public:
  /// Multiplies by the arrays and removes them, so that those of EDIT come on top of those of GRID.
  void take_from(CellArrays& arrays);
  /// Throws if an active cell has had a multiplier out of range. In any other, such a value counts as 1.
  void check(const CellArrays& arrays, const Conductors& rock) const;
  void multiply(const Lattice& lattice, int cell, Direction side, double factor);
  double operator()(int cell, Direction side) const {
    const std::vector<double>& values = values_[side.axis][side.forwards];
    return values.empty() ? 1 : values[cell];
  }

 private:
  struct OutOfRange {
    int side;
    int cell;
    double value;
  };

  std::array<std::array<std::vector<double>, 2>, 3> values_;
  std::vector<OutOfRange> out_of_range_;
};

/// What one MULTFLT gives to each fault that it names.
std::map<std::string, double> fault_factors(const Source& source, const Keyword& keyword);
void multiply_faults(const Source& source, const std::map<std::string, double>& factors,
                     FaceMultipliers& multipliers);

/// Adds those of GRID and EDIT. Within a section a fault's last multiplier holds, and that of EDIT comes on
/// top of that of GRID.
void apply_faults(const Source& source, FaceMultipliers& multipliers);
/// With `least_in_column`, a link across a pinch-out takes the least multiplier of the cells on its way.
void apply_multipliers(const Lattice& lattice, const FaceMultipliers& multipliers, bool least_in_column,
                       std::vector<Link>& links);

/// MULTREGT. For a pair of regions the last record holds.
class RegionMultipliers {
 public:
  RegionMultipliers(const Source& source, CellArrays& arrays);

  void apply(std::vector<Link>& links, bool to_aquifers);
  /// Tells of the records that have met no link. Those that a later one replaces are left out.
  void note_idle_records(Source& source) const;

 private:
  struct Rule {
    double factor;
    std::string axes;
    bool neighbours;
    bool others;
    bool aquifers;
    const Record* record;
  };

  bool covers(const Rule& rule, const Link& link, bool to_aquifer) const;

  Lattice lattice_;
  std::map<const std::vector<double>*, std::map<std::pair<int, int>, Rule>> rules_;
  std::map<const std::vector<double>*, std::set<int>> regions_;
  std::set<const Record*> applied_;
};

}  // namespace fluvia::reservoir
