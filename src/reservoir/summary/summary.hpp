#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reservoir/summary/quantities.hpp"

namespace fluvia::reservoir {

struct SummaryVector {
  std::string label;  ///< Such as "WBHP:PROD" or "BPR:10_10_3".
  std::string mnemonic;
  std::string name;  ///< Of its well or group, or empty.
  /// Of its region, aquifer, segment or completion, or its cell's address plus 1, or the code of a pair of
  /// regions.
  int number = 0;
  ResultUnit unit;
  int local_grid = -1;  ///< For a mnemonic that starts with L.
};

/// The vectors that every run reports and those that the deck asks for. TIME comes first.
class Summary {
 public:
  explicit Summary(const Case& model);
  /// Only those asked for.
  Summary(const Case& model, const std::vector<SummaryRequest>& requests);

  const std::vector<SummaryVector>& vectors() const { return vectors_; }
  const std::vector<std::string>& notes() const { return notes_; }
  bool needs_potentials() const { return needs_potentials_; }

  /// One for each vector, in its unit.
  std::vector<double> values(const Readings& results) const;
  double value(std::size_t column, const Readings& results) const;

 private:
  using Value = std::function<double(const Readings&)>;
  struct Probes {
    std::vector<int> cells;
    std::vector<std::size_t> columns;
  };

  /// These return false for a mnemonic that they do not know.
  bool add_request(const SummaryRequest& request);
  bool add_field(const SummaryRequest& request);
  bool add_group(const std::string& mnemonic, int group);
  bool add_wells(const SummaryRequest& request);
  bool add_user_quantity(const SummaryRequest& request);
  // In well_parts.cpp.
  bool add_connections(const SummaryRequest& request);
  bool add_completions(const SummaryRequest& request);
  bool add_segments(const SummaryRequest& request);
  // In extremes.cpp.
  bool add_pressure_peak(const SummaryRequest& request);
  bool add_plume(const SummaryRequest& request);
  // In grid_parts.cpp.
  bool add_regions(const SummaryRequest& request);
  bool add_region_flow(const SummaryRequest& request);
  bool add_aquifers(const SummaryRequest& request);
  bool add_block(const SummaryRequest& request);
  bool add_local(const SummaryRequest& request);

  /// Such as 10_10_3, within the cell's own grid.
  std::string cell_label(int address) const;
  /// With all the connections that the well ever has.
  const Well& last_state_of(int well) const;

  /// Returns false if the vector is there already.
  bool add(const std::string& mnemonic, const std::string& name, int number, Measure measure, Value value);
  bool add(SummaryVector vector, Value value);
  std::vector<int> select(const SummaryRequest& request, const std::vector<std::string>& names);
  std::vector<int> select(const SummaryRequest& request, const std::set<int>& numbers);

  const Case& model_;
  std::vector<SummaryVector> vectors_;
  std::vector<Value> values_;  ///< Empty for a block.
  std::map<CellField, Probes> probes_;
  std::set<std::string> labels_;
  std::set<std::string> missing_owners_;
  std::vector<std::string> notes_;
  bool needs_potentials_ = false;
};

}  // namespace fluvia::reservoir
