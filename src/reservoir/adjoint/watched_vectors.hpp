#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {

/// "MNEMONIC", and after colons a well or group, a region or aquifer, or a cell as I_J_K. Throws InputError
/// for anything else.
SummaryRequest request_of_label(const Case& model, const std::string& label);

/// Whether the adjoint differentiates a vector.
bool is_covered_vector(const Case& model, const std::string& mnemonic);
/// Whether a vector changes with time or by events alone, so that it has no derivative.
bool is_held_vector(const std::string& mnemonic);

/// The summary vectors that labels such as "WOPR:P*" name; maps are passed over. Throws InputError for one
/// that is unknown, or that the adjoint does not cover.
Summary watched_vectors(const Case& model, const std::vector<std::string>& labels);

/// A field of all active cells at one time, with a label such as "SWAT@365".
struct WatchedMap {
  std::string label;
  CellField field;
  ResultUnit unit;
  double time;

  bool is_at(double now) const { return std::abs(now - time) <= 1e-12 * time; }
};

inline bool is_map_label(const std::string& label) { return label.find('@') < label.find(':'); }

/// Those among the labels. Throws InputError for an unknown field, or a day outside the schedule.
std::vector<WatchedMap> watched_maps(const Case& model, const std::vector<std::string>& labels);

}  // namespace fluvia::reservoir
