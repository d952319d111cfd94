#pragma once

#include "formats/raster.hpp"

namespace fluvia::formats {

/// A variable over x, y and time in a NetCDF file that follows the CF conventions. Band k + 1 of `file` is
/// frame k.
struct RasterSeries {
  RasterFile file;
  std::vector<double> stamps;  ///< In seconds from 1970, rising.
  std::vector<double> bounds;  ///< The start and the end of each frame in turn, if the file gives them.
};

bool is_netcdf(const std::filesystem::path& path);

/// `variable` may be empty if the file has only one over x, y and time. Faults are InputErrors.
RasterSeries read_raster_series(const std::filesystem::path& path, const std::string& variable);

}  // namespace fluvia::formats
