#pragma once

#include <vector>

#include "reservoir/model/field_state.hpp"
#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

/// What one phase in one connection adds to a productivity index: the connection's factor times some
/// properties of its cell.
struct IndexTerm {
  struct Sample {
    SampleProperty::Property property;
    int phase;
    double value;
  };
  int cell;
  double factor;
  std::vector<Sample> samples;

  double value() const;
};

/// The terms of the surface rate of a well's own phase for each pascal of drawdown in these connections, as
/// the cells are now. All ranks call this together.
std::vector<IndexTerm> productivity_terms(const Cells& cells, const Well& well,
                                          const std::vector<const Connection*>& open);

double productivity_index(const std::vector<IndexTerm>& terms);

}  // namespace fluvia::reservoir
