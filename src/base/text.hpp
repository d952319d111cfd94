#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fluvia {

std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// A finite number with a decimal point, if the whole text is one. It may have a plus, a typeset minus, or
/// Fortran's exponent, as in 1.0D-3.
std::optional<double> parse_number(std::string_view text);
/// The same for a whole number in digits.
std::optional<long long> parse_integer(std::string_view text);

/// `; did you mean "NAME"?` for the known name nearest to a misspelt one, or nothing if none is near.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

/// A size for people to read, such as "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace fluvia
