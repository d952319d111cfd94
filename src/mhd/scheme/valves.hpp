#pragma once

#include "mhd/input/case.hpp"

namespace fluvia::mhd {

/// The outflow sides that admit no inflow, as a set of `side_bit`s.
///
/// An outflow side copies its last cell. Where no gravity acts along the axis and the metric is the same
/// along it, that continues a uniform state, which may flow either way. Elsewhere the copy is out of balance,
/// and an inflow feeds on itself. Such a side is a valve, unless there is no gravity and the initial state is
/// a stream that enters through it.
unsigned find_valves(const Case& model);

}  // namespace fluvia::mhd
