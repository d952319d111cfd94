#pragma once

namespace fluvia {

/// The release, as `major.minor.patch`.
const char* version();

}  // namespace fluvia
