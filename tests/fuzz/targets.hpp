#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fluvia::fuzz {

/// Each is a folder of seeds/ too.
std::vector<std::string> target_names();

/// Gives the bytes to one of our parsers, and to what reads its result. Returns whether they were accepted.
/// Anything that it throws is a fault, since bad input is an InputError.
bool accepts(const std::string& target, std::string_view bytes);

}  // namespace fluvia::fuzz
