#pragma once

#include <functional>

#include "flood/scheme/solver.hpp"
#include "run/recording.hpp"

namespace fluvia::flood {

/// Gets a map by cell, in the order of the ground, with three numbers for each in the velocity. Only the
/// root gets values.
using MapVisit = std::function<void(const std::string& name, const std::vector<double>& values)>;
/// Passes its maps on one at a time, so that a large terrain needs the memory of a few.
using Maps = std::function<void(const MapVisit&)>;

/// The water as it stands.
Maps present_maps(const Case& model, const Solver& solver, bool with_velocity);
/// The maxima, the times of arrival and what has infiltrated.
Maps summary_maps(const Case& model, const Solver& solver);

/// By cell of the ground.
std::vector<double> peak_depths(const Case& model, const Solver& solver);

/// From maps to what `Results` shows, and back.
run::Fields fields_of(const Terrain& terrain, const Maps& maps);
Maps maps_of(const Terrain& terrain, const run::Fields& fields);

}  // namespace fluvia::flood
