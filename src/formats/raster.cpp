#include "formats/raster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "formats/ascii_grid.hpp"
#include "formats/gdal_library.hpp"

namespace fluvia::formats {
namespace {

void read_values(const Gdal& gdal, Gdal::Handle band, bool north_first, const Location& where,
                 Raster& raster) {
  const int columns = raster.grid.columns;
  const int rows = raster.grid.rows;
  raster.values.resize(raster.grid.cells());
  std::vector<unsigned char> valid(columns);
  for (int line = 0; line < rows; ++line) {
    double* row = raster.values.data() + std::ptrdiff_t{north_first ? rows - 1 - line : line} * columns;
    const auto read = [&](Gdal::Handle from, void* to, int type) {
      if (gdal.GDALRasterIO(from, Gdal::read, 0, line, columns, 1, to, columns, 1, type, 0, 0) == 0) return;
      throw InputError(where, fmt::format("cannot read row {} of {}; the file may have been cut short ({})",
                                          line + 1, rows, gdal.CPLGetLastErrorMsg()));
    };
    read(band, row, Gdal::float64);
    read(gdal.GDALGetMaskBand(band), valid.data(), Gdal::byte);
    for (int i = 0; i < columns; ++i) {
      row[i] = valid[i] != 0 && std::isfinite(row[i]) ? row[i] : NAN;
    }
  }
}

void read_text_values(const std::filesystem::path& path, Raster& raster) {
  const int columns = raster.grid.columns;
  raster.values = read_ascii_grid_values(path, columns, raster.grid.rows);
  const auto row = [&](int index) { return raster.values.begin() + std::ptrdiff_t{index} * columns; };
  for (int k = 0; k < raster.grid.rows / 2; ++k)
    std::swap_ranges(row(k), row(k + 1), row(raster.grid.rows - 1 - k));
}

/// Overviews take the nearest value, so that classes and directions stay what they are.
bool copy_cloud_optimised(const Gdal& gdal, Gdal::Handle raster, const std::filesystem::path& path) {
  const std::array<const char*, 6> options = {"COMPRESS=DEFLATE",   "LEVEL=1",          "BLOCKSIZE=256",
                                              "RESAMPLING=NEAREST", "BIGTIFF=IF_SAFER", nullptr};
  const Gdal::Owned copy(gdal.GDALCreateCopy(gdal.GDALGetDriverByName("COG"), path.c_str(), raster, 0,
                                             options.data(), nullptr, nullptr),
                         gdal.GDALClose);
  return copy != nullptr;
}

}  // namespace

std::optional<int> RasterGrid::cell_at(double x, double y) const {
  if (!(x >= west && x <= east() && y >= south && y <= north())) return {};
  return std::min(static_cast<int>((y - south) / dy), rows - 1) * columns +
         std::min(static_cast<int>((x - west) / dx), columns - 1);
}

bool RasterGrid::matches(const RasterGrid& other) const {
  return columns == other.columns && rows == other.rows &&
         std::max(std::abs(west - other.west), std::abs(east() - other.east())) < dx / 100 &&
         std::max(std::abs(south - other.south), std::abs(north() - other.north())) < dy / 100;
}

RasterFile::RasterFile(const std::filesystem::path& path, const std::string& part) : path_(path) {
  const Gdal& gdal = Gdal::get();
  const Location where{path.string()};
  const char* const name = part.empty() ? path.c_str() : part.c_str();
  const Gdal::Handle file = gdal.GDALOpenEx(name, Gdal::open_raster_verbosely, nullptr, nullptr, nullptr);
  if (file == nullptr) {
    const bool is_text = to_lower(path.extension().string()) == ".asc";
    throw InputError(
        where, fmt::format("cannot read this as a raster: {}{}", gdal.CPLGetLastErrorMsg(),
                           is_text ? " An ASCII grid starts with ncols, and is not saved as UTF-16." : ""));
  }
  dataset_.reset(file, gdal.GDALClose);
}

int RasterFile::bands() const { return Gdal::get().GDALGetRasterCount(dataset_.get()); }

std::string RasterFile::metadata(const std::string& name, int band, const char* domain) const {
  const Gdal& gdal = Gdal::get();
  const Gdal::Handle owner = band == 0 ? dataset_.get() : gdal.GDALGetRasterBand(dataset_.get(), band);
  // The NetCDF driver gives its subdatasets only as a whole list.
  const char* const text = gdal.CSLFetchNameValue(gdal.GDALGetMetadata(owner, domain), name.c_str());
  return text == nullptr ? "" : text;
}

std::vector<double> RasterFile::numbers() const {
  const Gdal& gdal = Gdal::get();
  Raster table{{gdal.GDALGetRasterXSize(dataset_.get()), gdal.GDALGetRasterYSize(dataset_.get())}};
  read_values(gdal, gdal.GDALGetRasterBand(dataset_.get(), 1), false, {path_.string()}, table);
  return table.values;
}

Raster RasterFile::read(int number) const {
  const Gdal& gdal = Gdal::get();
  const Location where{path_.string()};
  const std::shared_ptr<void>& file = dataset_;
  std::array<double, 6> transform{};
  if (gdal.GDALGetGeoTransform(file.get(), transform.data()) != 0) {
    throw InputError(where, "the raster has no origin and no cell size; georeference it");
  }
  const auto [x, dx, row_shear, y, column_shear, dy] = transform;
  if (row_shear != 0 || column_shear != 0 || !(dx > 0) || dy == 0) {
    throw InputError(where, "the raster is rotated or mirrored; turn it north up with gdalwarp");
  }
  const int columns = gdal.GDALGetRasterXSize(file.get());
  const int rows = gdal.GDALGetRasterYSize(file.get());
  if (static_cast<double>(columns) * rows > 2e9) {
    throw InputError(where,
                     fmt::format("{} x {} cells are too many; clip or coarsen the raster", columns, rows));
  }
  require_memory(1.0 * columns * rows * sizeof(double),
                 fmt::format("a raster of {} x {} cells", columns, rows), where);
  Raster raster{{columns, rows, x, std::min(y, y + rows * dy), dx, std::abs(dy)}};
  if (const auto system = find_coordinate_system(gdal.GDALGetProjectionRef(file.get())))
    raster.coordinates = *system;
  const Gdal::Handle band = gdal.GDALGetRasterBand(file.get(), number);
  raster.unit = trim(gdal.GDALGetRasterUnitType(band));
  for (const char* none : {"unknown", "unspecified", "none", "-"}) {
    if (to_lower(raster.unit) == none) raster.unit.clear();
  }
  const std::string_view format = gdal.GDALGetDriverShortName(gdal.GDALGetDatasetDriver(file.get()));
  if (format == "AAIGrid" || format == "GRASSASCIIGrid") {
    read_text_values(path_, raster);
  } else {
    read_values(gdal, band, dy < 0, where, raster);
  }
  gdal.add_parts(file.get(), raster.parts);
  const double scale = gdal.GDALGetRasterScale(band, nullptr);
  const double offset = gdal.GDALGetRasterOffset(band, nullptr);
  for (double& value : raster.values) value = value * scale + offset;
  return raster;
}

Raster read_raster(const std::filesystem::path& path) {
  const RasterFile file(path);
  if (file.bands() != 1) {
    throw InputError(
        {path.string()},
        fmt::format("the raster has {} bands; save one, as with gdal_translate -b 1", file.bands()));
  }
  return file.read(1);
}

void write_geotiff(const std::filesystem::path& path, const RasterGrid& grid,
                   const CoordinateSystem& coordinates, std::span<const double> values,
                   const std::string& unit, GeoTiffOptions how) {
  constexpr double nodata = -9999;
  const Gdal& gdal = Gdal::get();
  const std::filesystem::path partial = path.string() + ".partial";
  const Gdal::Owned reference = coordinates.definition.empty()
                                    ? Gdal::Owned(nullptr, nullptr)
                                    : gdal.spatial_reference(coordinates.definition);
  gdal.CPLErrorReset();
  const std::array<const char*, 5> options = {"COMPRESS=DEFLATE", "ZLEVEL=1", "BLOCKYSIZE=16",
                                              "BIGTIFF=IF_SAFER", nullptr};
  // GDAL makes a cloud-optimised file only as a copy of a whole raster.
  const Gdal::Handle driver = gdal.GDALGetDriverByName(how.cloud_optimised ? "MEM" : "GTiff");
  Gdal::Owned file(gdal.GDALCreate(driver, partial.c_str(), grid.columns, grid.rows, 1,
                                   how.exact ? Gdal::float64 : Gdal::float32,
                                   how.cloud_optimised ? nullptr : options.data()),
                   gdal.GDALClose);
  bool written = file != nullptr;
  if (written) {
    std::array<double, 6> transform = {grid.west, grid.dx, 0, grid.north(), 0, -grid.dy};
    gdal.GDALSetGeoTransform(file.get(), transform.data());
    if (reference) gdal.GDALSetSpatialRef(file.get(), reference.get());
    const Gdal::Handle band = gdal.GDALGetRasterBand(file.get(), 1);
    gdal.GDALSetRasterNoDataValue(band, nodata);
    gdal.GDALSetRasterUnitType(band, unit.c_str());
    std::vector<double> row(grid.columns);
    for (int line = 0; line < grid.rows && written; ++line) {
      std::ranges::transform(values.subspan(std::size_t(grid.rows - 1 - line) * row.size(), row.size()),
                             row.begin(), [](double v) { return std::isnan(v) ? nodata : v; });
      written = gdal.GDALRasterIO(band, Gdal::write, 0, line, grid.columns, 1, row.data(), grid.columns, 1,
                                  Gdal::float64, 0, 0) == 0;
    }
    if (written && how.cloud_optimised) written = copy_cloud_optimised(gdal, file.get(), partial);
    file.reset();
  }
  if (!written || gdal.CPLGetLastErrorType() >= Gdal::failure) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw Error(fmt::format("{}: cannot write a map of up to {} bytes: {}", path.string(),
                            values.size() * sizeof(float), gdal.CPLGetLastErrorMsg()));
  }
  std::filesystem::rename(partial, path);
}

}  // namespace fluvia::formats
