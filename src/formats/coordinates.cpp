#include "formats/coordinates.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/gdal_library.hpp"

namespace fluvia::formats {
namespace {

CoordinateSystem system_of(const Gdal& gdal, Gdal::Handle reference) {
  char* text = nullptr;
  gdal.OSRExportToWkt(reference, &text);
  const Gdal::Owned owner(text, gdal.VSIFree);
  const auto system = find_coordinate_system(text != nullptr ? text : "");
  if (!system) throw InputError(fmt::format("cannot make a system in metres: {}", gdal.CPLGetLastErrorMsg()));
  return *system;
}

}  // namespace

std::optional<CoordinateSystem> find_coordinate_system(const std::string& definition) {
  if (definition.empty()) return {};
  const Gdal& gdal = Gdal::get();
  const Gdal::Owned reference = gdal.spatial_reference(definition);
  if (!reference) return {};
  const char* name = gdal.OSRGetName(reference.get());
  CoordinateSystem system{.definition = definition,
                          .name = name != nullptr ? name : "",
                          .in_degrees = gdal.OSRIsGeographic(reference.get()) != 0,
                          .local = gdal.OSRIsLocal(reference.get()) != 0,
                          .metres_per_unit = gdal.OSRGetLinearUnits(reference.get(), nullptr)};
  if (gdal.OSRIsCompound(reference.get()) != 0)
    system.metres_per_height_unit = gdal.OSRGetTargetLinearUnits(reference.get(), "VERT_CS", nullptr);
  return system;
}

CoordinateSystem local_metres() {
  return {.definition = R"(LOCAL_CS["a local grid in metres",UNIT["metre",1]])",
          .name = "a local grid in metres",
          .local = true};
}

CoordinateSystem counted_in_metres(const CoordinateSystem& system) {
  if (system.local) return local_metres();
  const Gdal& gdal = Gdal::get();
  const Gdal::Owned reference = gdal.spatial_reference(system.definition);
  gdal.OSRDemoteTo2D(reference.get(), nullptr);
  gdal.OSRSetLinearUnitsAndUpdateParameters(reference.get(), "metre", 1);
  gdal.OSRSetProjCS(reference.get(), (system.name + " in metres").c_str());
  return system_of(gdal, reference.get());
}

CoordinateSystem centred_on(const CoordinateSystem& system, double x, double y) {
  const Gdal& gdal = Gdal::get();
  const Gdal::Owned centred(gdal.OSRNewSpatialReference(nullptr), gdal.OSRDestroySpatialReference);
  gdal.OSRCopyGeogCSFrom(centred.get(), gdal.spatial_reference(system.definition).get());
  double longitude = x;
  double latitude = y;
  Reprojection(system, system_of(gdal, centred.get())).apply({&longitude, 1}, {&latitude, 1});
  if (!(std::abs(latitude) <= 90 && std::abs(longitude) <= 360))
    throw InputError(fmt::format("x {:.10g}, y {:.10g} is no place in {}", x, y, system.name));
  const std::string name = fmt::format("transverse Mercator at {:.4f} N, {:.4f} E", latitude, longitude);
  gdal.OSRSetProjCS(centred.get(), name.c_str());
  gdal.OSRSetTM(centred.get(), latitude, longitude, 1, 0, 0);
  return system_of(gdal, centred.get());
}

Reprojection::Reprojection(const CoordinateSystem& from, const CoordinateSystem& to) {
  if (!from.known() || !to.known() || from.definition == to.definition) return;
  if ((from.local || to.local) && !from.in_degrees && !to.in_degrees) {
    scale_ = from.metres_per_unit / to.metres_per_unit;
    return;
  }
  const Gdal& gdal = Gdal::get();
  const Gdal::Owned source = gdal.spatial_reference(from.definition);
  const Gdal::Owned target = gdal.spatial_reference(to.definition);
  gdal.OSRDemoteTo2D(source.get(), nullptr);
  gdal.OSRDemoteTo2D(target.get(), nullptr);
  if (gdal.OSRIsSame(source.get(), target.get()) != 0) return;
  const Gdal::Handle found = gdal.OCTNewCoordinateTransformation(source.get(), target.get());
  if (found == nullptr)
    throw InputError(
        fmt::format("cannot reproject from {} to {}: {}", from.name, to.name, gdal.CPLGetLastErrorMsg()));
  transformation_.reset(found, gdal.OCTDestroyCoordinateTransformation);
}

void Reprojection::apply(std::span<double> x, std::span<double> y) const {
  if (transformation_) {
    Gdal::get().OCTTransform(transformation_.get(), static_cast<int>(x.size()), x.data(), y.data(), nullptr);
  } else if (scale_ != 1) {
    for (double& value : x) value *= scale_;
    for (double& value : y) value *= scale_;
  }
}

}  // namespace fluvia::formats
