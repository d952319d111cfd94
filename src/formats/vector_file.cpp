#include "formats/vector_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formats/gdal_library.hpp"

namespace fluvia::formats {
namespace {

Gdal::Owned open_vector_file(const Gdal& gdal, const std::filesystem::path& path) {
  return {gdal.GDALOpenEx(path.c_str(), Gdal::open_vector_verbosely, nullptr, nullptr, nullptr),
          gdal.GDALClose};
}

/// Leaves out plain tables, such as the styles that a viewer saves.
std::vector<Gdal::Handle> layers_with_shapes(const Gdal& gdal, Gdal::Handle file) {
  constexpr int no_geometry = 100;
  std::vector<Gdal::Handle> layers;
  for (int k = 0; k < gdal.GDALDatasetGetLayerCount(file); ++k) {
    const Gdal::Handle layer = gdal.GDALDatasetGetLayer(file, k);
    if (gdal.OGR_L_GetGeomType(layer) != no_geometry) layers.push_back(layer);
  }
  return layers;
}

Gdal::Handle choose_layer(const Gdal& gdal, Gdal::Handle file, const std::string& name,
                          const Location& where) {
  const std::vector<Gdal::Handle> layers = layers_with_shapes(gdal, file);
  if (layers.empty()) throw InputError(where, "the file holds no points, lines or polygons");
  if (name.empty() && layers.size() == 1) return layers.front();
  std::vector<std::string> names;
  for (const Gdal::Handle layer : layers) {
    if (names.emplace_back(gdal.OGR_L_GetName(layer)) == name) return layer;
  }
  throw InputError(where, fmt::format("name one of the file's layers, as in layer = \"{}\"; it has {}",
                                      names.front(), join(names, ", ")));
}

void add_vertices(const Gdal& gdal, Gdal::Handle shape, Feature& feature) {
  const int members = gdal.OGR_G_GetGeometryCount(shape);
  for (int k = 0; k < members; ++k) add_vertices(gdal, gdal.OGR_G_GetGeometryRef(shape, k), feature);
  if (members > 0) return;
  std::vector<Vertex> part(gdal.OGR_G_GetPointCount(shape));
  for (int k = 0; k < std::ssize(part); ++k) {
    gdal.OGR_G_GetPoint(shape, k, &part[k].x, &part[k].y, &part[k].z);
    if (gdal.OGR_G_Is3D(shape) == 0) part[k].z = NAN;
  }
  if (!part.empty()) feature.parts.push_back(std::move(part));
}

Feature read_feature(const Gdal& gdal, Gdal::Handle row) {
  Feature feature;
  for (int k = 0; k < gdal.OGR_F_GetFieldCount(row); ++k) {
    const std::string name = to_lower(gdal.OGR_Fld_GetNameRef(gdal.OGR_F_GetFieldDefnRef(row, k)));
    feature.attributes[name] = trim(gdal.OGR_F_GetFieldAsString(row, k));
  }
  const Gdal::Handle curved = gdal.OGR_F_GetGeometryRef(row);
  if (curved == nullptr) return feature;
  const Gdal::Owned shape(gdal.OGR_G_GetLinearGeometry(curved, 0, nullptr), gdal.OGR_G_DestroyGeometry);
  feature.kind = static_cast<Feature::Kind>(gdal.OGR_G_GetDimension(shape.get()));
  add_vertices(gdal, shape.get(), feature);
  return feature;
}

}  // namespace

VectorLayer read_vector_layer(const std::filesystem::path& path, const std::string& name) {
  const Gdal& gdal = Gdal::get();
  const Location where{path.string()};
  const Gdal::Owned file = open_vector_file(gdal, path);
  if (!file)
    throw InputError(where, fmt::format("cannot read this as shapes: {}", gdal.CPLGetLastErrorMsg()));
  const Gdal::Handle source = choose_layer(gdal, file.get(), name, where);
  VectorLayer layer;
  if (const Gdal::Handle reference = gdal.OGR_L_GetSpatialRef(source)) {
    char* text = nullptr;
    gdal.OSRExportToWkt(reference, &text);
    const Gdal::Owned owner(text, gdal.VSIFree);
    layer.coordinates = find_coordinate_system(text != nullptr ? text : "").value_or(CoordinateSystem{});
  }
  gdal.CPLErrorReset();
  while (const Gdal::Owned row{gdal.OGR_L_GetNextFeature(source), gdal.OGR_F_Destroy})
    layer.features.push_back(read_feature(gdal, row.get()));
  if (gdal.CPLGetLastErrorType() >= Gdal::failure) {
    throw InputError(where, fmt::format("cannot read all its features; the file may have been cut short ({})",
                                        gdal.CPLGetLastErrorMsg()));
  }
  gdal.add_parts(file.get(), layer.parts);
  return layer;
}

bool is_vector_file(const std::filesystem::path& path) {
  const Gdal& gdal = Gdal::get();
  const Gdal::Owned file = open_vector_file(gdal, path);
  return file && !layers_with_shapes(gdal, file.get()).empty();
}

}  // namespace fluvia::formats
