#pragma once

#include "run/report/blob.hpp"
#include "run/report/content.hpp"

namespace fluvia::run::report {

/// When each well of a reservoir was open, with its closures, and when each action ran. Null for another
/// solver's run, and for one without wells and actions.
Json describe_time_line(const Run& run);

}  // namespace fluvia::run::report
