#pragma once

#include "fluvia/keys.hpp"
#include "ode/input/case.hpp"
#include "run/session.hpp"

// What a batch and an inference both tell their session.

namespace fluvia::ode {

inline constexpr std::size_t chunk_bytes = 200'000'000;

/// The most runs of a chunk whose numbers fit into `bytes`.
int chunk_capacity(const Case& problem, std::size_t bytes);

/// Prints what the case is, with its notes, and returns its job.
run::Job announce(run::Session& session, const CaseKeys& given, const Case& problem);

}  // namespace fluvia::ode
