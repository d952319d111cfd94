#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/deck/keyword.hpp"

// These stand for what keywords say, whatever their comments, their layout and their files.

namespace fluvia::reservoir {

/// Takes a keyword into a running checksum.
std::uint32_t checksum_after(std::uint32_t checksum, const deck::Keyword& keyword);

/// One for each name, such as "PERMX in GRID", among the keywords before SUMMARY that shape the answer.
/// Together they fix the order of those too.
std::map<std::string, std::uint32_t> checksums_of_model(const std::vector<deck::Keyword>& keywords);

}  // namespace fluvia::reservoir
