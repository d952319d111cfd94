#pragma once

#include <span>

#include "base/embedded_file.hpp"

namespace fluvia::run::report {

/// The files of page/, and Chart.js.
std::span<const EmbeddedFile> assets();

}  // namespace fluvia::run::report
