#pragma once

#include <vector>

#include "fluvia/reservoir.hpp"
#include "reservoir/deck/read_case.hpp"
#include "run/job.hpp"

namespace fluvia::reservoir {

/// What a run of a deck is tied to: its model, and its schedule up to the time of a checkpoint. The deck must
/// have been read with checksums, and must outlive the job. Its demand and its results are left to the
/// caller.
run::Job job_of(const LoadedDeck& deck, const std::vector<Property>& properties);

}  // namespace fluvia::reservoir
