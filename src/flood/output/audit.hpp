#pragma once

#include "flood/scheme/solver.hpp"
#include "run/destination.hpp"

namespace fluvia::flood {

/// A place where the result may owe more to the model than to the flood.
struct Finding {
  std::string check;  ///< "outlet", "wall", "pond" or "crest".
  Point place;        ///< In the coordinates of the results.
  std::string text;
};

/// Looks through a run so far. All ranks call it, and the root gets the findings.
std::vector<Finding> audit(const Case& model, const Solver& solver);

/// Writes audit.csv.
void write_audit(const std::vector<Finding>& findings, run::Destination& destination);

}  // namespace fluvia::flood
