#pragma once

#include <filesystem>
#include <vector>

namespace fluvia::formats {

/// The values of an ESRI or GRASS ASCII grid in the order of its file, with NaN for no data. GDAL would read
/// any word as 0 and shift the cells after a missing one; here those are InputErrors with their line.
std::vector<double> read_ascii_grid_values(const std::filesystem::path& path, int columns, int rows);

}  // namespace fluvia::formats
