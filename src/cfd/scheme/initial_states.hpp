#pragma once

#include "cfd/scheme/layout.hpp"

namespace fluvia::cfd {

/// What [soln-ics] gives. It refers to the case, and throws InputError for a state that cannot be.
ElementStates initial_states(const Case& model);

}  // namespace fluvia::cfd
