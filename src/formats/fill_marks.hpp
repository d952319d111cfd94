#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace fluvia::formats {

/// Whether a number is one of the usual marks for missing data, such as -9999 or netCDF's 9.97e36.
inline bool is_fill_mark(double value) {
  constexpr std::array marks = {-999.0,    -999.25,  -999.9,   -999.99, -9999.0, -9999.9, -99999.0,
                                -999999.0, -32767.0, -32768.0, 9999.0,  99999.0, 32767.0, 65535.0};
  return std::abs(value) > 1e19 ||
         std::ranges::any_of(marks, [&](double mark) { return std::abs(value - mark) < 1e-4; });
}

}  // namespace fluvia::formats
