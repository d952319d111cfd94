#pragma once

#include <span>

namespace fluvia::cfd {

/// Lets HDF5 1.10 read the records of an HDF5 file that is in memory.
///
/// PyFR asks for the newest format, in which HDF5 1.12 and later mark every record type as of version 4 or 5.
/// Release 1.10, which is Debian 12's, refuses those, although numbers, texts, arrays and records are encoded
/// just as in version 3. This marks them as of version 3, and leaves alone all that it does not know.
void lower_type_versions(std::span<char> file);

}  // namespace fluvia::cfd
