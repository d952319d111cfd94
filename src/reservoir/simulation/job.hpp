#pragma once

#include <vector>

#include "fluvia/reservoir.hpp"
#include "reservoir/deck/read_case.hpp"
#include "run/job.hpp"

namespace fluvia::reservoir {

/// What a checkpoint remembers of properties, and of the keywords before SUMMARY.
std::map<std::string, std::string> keys_of(const std::vector<Property>& properties);
std::map<std::string, std::string> keys_of(const LoadedDeck& deck);

/// A key and its value for a schedule that no file holds, so that a change to it shows.
inline constexpr const char* whole_schedule_key = "the model's schedule";
std::string whole_schedule(const Schedule& schedule);

/// What a run of a deck is tied to: its model, and its schedule up to the time of a checkpoint. The deck must
/// have been read with checksums, and must outlive the job. Its demand and its results are left to the
/// caller.
run::Job job_of(const LoadedDeck& deck, const std::vector<Property>& properties);

}  // namespace fluvia::reservoir
