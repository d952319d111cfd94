#pragma once

#include <cmath>
#include <map>

#include "reservoir/study/crew.hpp"
#include "reservoir/study/forecast.hpp"
#include "run/folder.hpp"

namespace fluvia::reservoir {

/// What an ensemble keeps of a member.
struct MemberResult {
  std::string failure;  ///< One that has left it without any forecast.
  std::vector<double>
      values;  ///< Of its parameters: of all until it is collected, and then of those that are no maps.
  /// The mean squares of its mismatch, before and after the match. NaN where there is none.
  double first_mismatch = NAN;
  double mismatch = NAN;
  int evaluations = 0;
  std::vector<Forecast::Run> runs;

  void pack(Parcel& parcel) const;
  static MemberResult unpack(const Parcel& parcel);
};

/// Writes ensemble.csv, percentiles.csv and members.csv.
struct EnsembleTables {
  static inline const std::vector<std::string> names{"ensemble.csv", "percentiles.csv", "members.csv"};

  const EnsemblePlan& plan;
  const std::vector<SummaryVector>& columns;
  const std::vector<std::string>& labels;  ///< Of the members' values.
  const std::map<int, MemberResult>& members;

  void write_rows(run::Folder& folder) const;
  /// Returns whether some members end sooner than others.
  bool write_percentiles(run::Folder& folder) const;
  void write_members(run::Folder& folder) const;
};

}  // namespace fluvia::reservoir
