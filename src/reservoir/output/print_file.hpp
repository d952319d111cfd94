#pragma once

#include <string>
#include <vector>

#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// The text of a PRT file: the notes of the run, the volumes in place at its start and now, and the counts of
/// errors that ERT looks for. `failure` is empty unless the run has failed.
std::string print_file_text(const Case& model, const std::vector<std::string>& notes, const Readings& now,
                            const std::string& failure);

}  // namespace fluvia::reservoir
