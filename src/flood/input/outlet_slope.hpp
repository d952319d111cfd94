#pragma once

#include "flood/input/case.hpp"

namespace fluvia::flood {

/// The slope at which water leaves through a face of an outflow: the one given, or else that of the valley
/// floor inland. It is 0 where there is no normal depth: without friction, or if the ground does not fall
/// towards the face by more than its own noise.
double outlet_slope(const Case& model, const Boundary& outflow, const Face& face);

}  // namespace fluvia::flood
