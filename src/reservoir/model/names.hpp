#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fluvia::reservoir {

/// Whether a name fits a pattern in which `*` and `?` are wildcards.
bool matches(const std::string& pattern, const std::string& name);

inline bool is_pattern(const std::string& name) { return name.find_first_of("*?") != std::string::npos; }

/// The words of a text, which blanks separate.
std::vector<std::string> words(std::string_view text);

}  // namespace fluvia::reservoir
