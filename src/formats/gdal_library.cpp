#include "formats/gdal_library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/process.hpp"
#include "base/site_packages.hpp"
#include "base/text.hpp"

namespace fluvia::formats {
namespace {

std::optional<std::string> system_gdal() {
  if (auto chosen = environment("FLUVIA_GDAL")) return chosen;
  // Each release since GDAL 3.2 has a new number, and the C interface stays the same.
  for (int release = 50; release >= 28; --release) {
    std::string name = fmt::format("libgdal.so.{}", release);
    if (dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return name;
  }
  return {};
}

/// It reads fewer formats than a system's usually does. rasterio's libraries do not say where those that they
/// need lie, so all are opened, each once its needs are met.
std::string gdal_of_rasterio() {
  std::vector<std::filesystem::path> waiting;
  if (const auto folder = in_site_packages("rasterio.libs"))
    waiting.assign(std::filesystem::directory_iterator(*folder), {});
  const auto gdal = std::ranges::find_if(waiting, [](const std::filesystem::path& file) {
    return file.filename().string().starts_with("libgdal");
  });
  if (gdal != waiting.end()) {
    std::string path = *gdal;
    const auto opens = [](const std::filesystem::path& file) {
      return dlopen(file.c_str(), RTLD_LAZY) != nullptr;
    };
    while (std::erase_if(waiting, opens) > 0) {
    }
    return path;
  }
  throw InputError(
      "rasters are read and written with GDAL 3.2 or later, which is not installed; install it (on Debian: "
      "apt install gdal-bin) or set FLUVIA_GDAL to the path of libgdal.so");
}

}  // namespace

Gdal::Gdal(const std::optional<std::string>& of_system)
    : library_(of_system ? *of_system : gdal_of_rasterio(), RTLD_NODELETE) {
  using Handler = void(int, int, const char*);
  library_.symbol<Handler*(Handler*)>("CPLSetErrorHandler")([](int, int, const char*) {});
  const auto configure = library_.symbol<void(const char*, const char*)>("CPLSetConfigOption");
  configure("AAIGRID_DATATYPE", "Float64");  // Else GDAL reads a whole ASCII grid to choose a type.
  configure("GDAL_CACHEMAX", "64");          // MB. Each block is used once.
  if (!of_system) {
    const std::filesystem::path package = in_site_packages("rasterio").value_or("");
    const std::string projections = package / "proj_data";
    const std::array<const char*, 2> folders{projections.c_str(), nullptr};
    library_.symbol<void(Options)>("OSRSetPROJSearchPaths")(folders.data());
    configure("GDAL_DATA", (package / "gdal_data").c_str());
  }
  library_.symbol<void()>("GDALAllRegister")();
}

Gdal::Owned Gdal::spatial_reference(const std::string& definition) const {
  Owned reference(OSRNewSpatialReference(nullptr), OSRDestroySpatialReference);
  OSRSetAxisMappingStrategy(reference.get(), east_then_north);
  if (OSRSetFromUserInput(reference.get(), definition.c_str()) != 0) reference.reset();
  return reference;
}

void Gdal::add_parts(Handle dataset, std::vector<std::filesystem::path>& parts) const {
  const std::unique_ptr<char*, void (*)(char**)> names(GDALGetFileList(dataset), CSLDestroy);
  if (!names || *names == nullptr) return;
  for (char** next = names.get() + 1; *next != nullptr; ++next) {
    const std::string name = *next;
    if (name.ends_with(".aux.xml") || name.ends_with(".ovr") || name.ends_with(".qix")) continue;
    parts.emplace_back(name);
    if (!to_lower(name).ends_with(".vrt") || std::ranges::count(parts, parts.back()) > 1) continue;
    const Owned mosaic(GDALOpenEx(*next, open_raster_verbosely, nullptr, nullptr, nullptr), GDALClose);
    if (mosaic) add_parts(mosaic.get(), parts);
  }
}

const Gdal& Gdal::get() {
  static const Gdal gdal(system_gdal());
  return gdal;
}

}  // namespace fluvia::formats
