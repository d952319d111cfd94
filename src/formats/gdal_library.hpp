#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/shared_library.hpp"

namespace fluvia::formats {

/// The part of GDAL's C interface that rasters and vector files need. The library is opened on first use: it
/// is slow to load, and some builds hold parts under the GPL.
class Gdal {
 public:
  using Handle = void*;
  using Owned = std::unique_ptr<void, void (*)(Handle)>;
  using Options = const char* const*;

  static constexpr int read = 0, write = 1;
  static constexpr int byte = 1, float32 = 6, float64 = 7;
  static constexpr unsigned open_raster_verbosely = 0x42, open_vector_verbosely = 0x44;
  static constexpr int failure = 3;
  static constexpr int east_then_north = 0;

  /// Throws InputError, with the remedy, if GDAL is not installed.
  static const Gdal& get();

  /// A coordinate system from its WKT or its code; null if there is no such system.
  Owned spatial_reference(const std::string& definition) const;

  /// The files beside its own that a dataset is made of, without what a viewer saves there.
  void add_parts(Handle dataset, std::vector<std::filesystem::path>& parts) const;

 private:
  /// Without a library `of_system`, that of the Python package rasterio serves.
  explicit Gdal(const std::optional<std::string>& of_system);

  device::SharedLibrary library_;

 public:
#define FLUVIA_GDAL(name, ...) std::add_pointer_t<__VA_ARGS__> name = library_.symbol<__VA_ARGS__>(#name)
  FLUVIA_GDAL(CPLErrorReset, void());
  FLUVIA_GDAL(CPLGetLastErrorType, int());
  FLUVIA_GDAL(CPLGetLastErrorMsg, const char*());
  FLUVIA_GDAL(GDALOpenEx, Handle(const char*, unsigned, Options, Options, Options));
  FLUVIA_GDAL(GDALClose, void(Handle));
  FLUVIA_GDAL(GDALGetFileList, char**(Handle));
  FLUVIA_GDAL(CSLDestroy, void(char**));
  FLUVIA_GDAL(GDALGetRasterXSize, int(Handle));
  FLUVIA_GDAL(GDALGetRasterYSize, int(Handle));
  FLUVIA_GDAL(GDALGetRasterCount, int(Handle));
  FLUVIA_GDAL(GDALGetGeoTransform, int(Handle, double*));
  FLUVIA_GDAL(GDALSetGeoTransform, int(Handle, double*));
  FLUVIA_GDAL(GDALGetProjectionRef, const char*(Handle));
  FLUVIA_GDAL(GDALSetSpatialRef, int(Handle, Handle));
  FLUVIA_GDAL(GDALGetRasterBand, Handle(Handle, int));
  FLUVIA_GDAL(GDALGetMaskBand, Handle(Handle));
  FLUVIA_GDAL(GDALGetRasterScale, double(Handle, int*));
  FLUVIA_GDAL(GDALGetRasterOffset, double(Handle, int*));
  FLUVIA_GDAL(GDALGetRasterUnitType, const char*(Handle));
  FLUVIA_GDAL(GDALSetRasterUnitType, int(Handle, const char*));
  FLUVIA_GDAL(GDALSetRasterNoDataValue, int(Handle, double));
  FLUVIA_GDAL(GDALRasterIO, int(Handle, int, int, int, int, int, void*, int, int, int, int, int));
  FLUVIA_GDAL(GDALGetDriverByName, Handle(const char*));
  FLUVIA_GDAL(GDALGetDatasetDriver, Handle(Handle));
  FLUVIA_GDAL(GDALGetDriverShortName, const char*(Handle));
  FLUVIA_GDAL(GDALCreate, Handle(Handle, const char*, int, int, int, int, Options));
  FLUVIA_GDAL(GDALCreateCopy, Handle(Handle, const char*, Handle, int, Options, void*, void*));
  FLUVIA_GDAL(GDALGetMetadata, char**(Handle, const char*));
  FLUVIA_GDAL(CSLFetchNameValue, const char*(char**, const char*));
  FLUVIA_GDAL(GDALDatasetGetLayerCount, int(Handle));
  FLUVIA_GDAL(GDALDatasetGetLayer, Handle(Handle, int));
  FLUVIA_GDAL(OGR_L_GetName, const char*(Handle));
  FLUVIA_GDAL(OGR_L_GetSpatialRef, Handle(Handle));
  FLUVIA_GDAL(OGR_L_GetGeomType, int(Handle));
  FLUVIA_GDAL(OGR_L_GetNextFeature, Handle(Handle));
  FLUVIA_GDAL(OGR_F_Destroy, void(Handle));
  FLUVIA_GDAL(OGR_F_GetGeometryRef, Handle(Handle));
  FLUVIA_GDAL(OGR_F_GetFieldCount, int(Handle));
  FLUVIA_GDAL(OGR_F_GetFieldDefnRef, Handle(Handle, int));
  FLUVIA_GDAL(OGR_F_GetFieldAsString, const char*(Handle, int));
  FLUVIA_GDAL(OGR_Fld_GetNameRef, const char*(Handle));
  FLUVIA_GDAL(OGR_G_GetLinearGeometry, Handle(Handle, double, Options));
  FLUVIA_GDAL(OGR_G_DestroyGeometry, void(Handle));
  FLUVIA_GDAL(OGR_G_GetDimension, int(Handle));
  FLUVIA_GDAL(OGR_G_Is3D, int(Handle));
  FLUVIA_GDAL(OGR_G_GetGeometryCount, int(Handle));
  FLUVIA_GDAL(OGR_G_GetGeometryRef, Handle(Handle, int));
  FLUVIA_GDAL(OGR_G_GetPointCount, int(Handle));
  FLUVIA_GDAL(OGR_G_GetPoint, void(Handle, int, double*, double*, double*));
  FLUVIA_GDAL(OSRNewSpatialReference, Handle(const char*));
  FLUVIA_GDAL(OSRDestroySpatialReference, void(Handle));
  FLUVIA_GDAL(OSRSetFromUserInput, int(Handle, const char*));
  FLUVIA_GDAL(OSRGetName, const char*(Handle));
  FLUVIA_GDAL(OSRIsGeographic, int(Handle));
  FLUVIA_GDAL(OSRGetLinearUnits, double(Handle, char**));
  FLUVIA_GDAL(OSRIsLocal, int(Handle));
  FLUVIA_GDAL(OSRIsCompound, int(Handle));
  FLUVIA_GDAL(OSRDemoteTo2D, int(Handle, const char*));
  FLUVIA_GDAL(OSRIsSame, int(Handle, Handle));
  FLUVIA_GDAL(OSRGetTargetLinearUnits, double(Handle, const char*, char**));
  FLUVIA_GDAL(OSRSetLinearUnitsAndUpdateParameters, int(Handle, const char*, double));
  FLUVIA_GDAL(OSRSetAxisMappingStrategy, void(Handle, int));
  FLUVIA_GDAL(OSRCopyGeogCSFrom, int(Handle, Handle));
  FLUVIA_GDAL(OSRSetProjCS, int(Handle, const char*));
  FLUVIA_GDAL(OSRSetTM, int(Handle, double, double, double, double, double));
  FLUVIA_GDAL(OSRExportToWkt, int(Handle, char**));
  FLUVIA_GDAL(OCTNewCoordinateTransformation, Handle(Handle, Handle));
  FLUVIA_GDAL(OCTDestroyCoordinateTransformation, void(Handle));
  FLUVIA_GDAL(OCTTransform, int(Handle, int, double*, double*, double*));
  FLUVIA_GDAL(VSIFree, void(Handle));
#undef FLUVIA_GDAL
};

}  // namespace fluvia::formats
