#pragma once

#include <nlohmann/json.hpp>

#include "run/folder.hpp"

// How run.json and a checkpoint's ledger spell these types. Users have stored both, so a member that is added
// needs a default.

namespace fluvia::run {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Checksum, bytes, crc)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Fingerprint::File, name, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Fingerprint, files, keys, whole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Folder::Mark, files, tables)

}  // namespace fluvia::run
