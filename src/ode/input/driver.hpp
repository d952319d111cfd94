#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/toml_case.hpp"
#include "ode/kernels/layout.hpp"

namespace fluvia::ode {

using Piece = std::array<double, PieceColumn::count>;

/// A time series as a row of polynomials. One that does not repeat keeps its end values outside its times.
struct Driver {
  std::string name;
  std::vector<Piece> pieces;
  double period = 0;
  double first_time = 0;
  double last_time = 0;
};

/// Reads one entry of `[drivers]`. It adds to `files` and `notes`.
Driver read_driver(const formats::TomlValue& entry, std::vector<std::filesystem::path>& files,
                   std::vector<std::string>& notes);

}  // namespace fluvia::ode
