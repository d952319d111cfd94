#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/data.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "flood/input/overlay.hpp"
#include "flood/input/raster_units.hpp"
#include "flood/input/sections.hpp"
#include "flood/input/terrain_files.hpp"
#include "flood/input/triangle_mesh.hpp"

namespace fluvia::flood {
namespace {

TerrainOptions read_terrain_options(const TomlValue& section) {
  TerrainOptions options;
  if (const TomlValue crs = section["crs"]) {
    const auto system = crs.text() == "local" ? std::optional(formats::local_metres())
                                              : formats::find_coordinate_system(crs.text());
    if (!system) crs.fail("is no coordinate system; write it like \"EPSG:32756\"");
    options.coordinates = *system;
  }
  if (const TomlValue unit = section["elevation_unit"]) {
    options.height_unit = height_unit(unit.text());
    if (!options.height_unit) unit.fail("is no unit of length; write it like \"m\", \"cm\" or \"ft\"");
  }
  return options;
}

/// The files that a key lists, and the rasters in the folders that it lists.
std::vector<std::filesystem::path> tiles_of(const TomlValue& dem) {
  std::vector<std::filesystem::path> tiles;
  for (const TomlValue& item : dem.items()) {
    std::set<std::filesystem::path> found;
    if (is_directory(item.path())) {
      for (const auto& entry : std::filesystem::directory_iterator(item.path())) {
        const std::string ending = to_lower(entry.path().extension().string());
        if (std::ranges::count(std::array{".tif", ".tiff", ".asc", ".img", ".bil", ".flt"}, ending) > 0)
          found.insert(entry.path());
      }
    }
    if (found.empty()) found.insert(item.path());  // Some formats are folders.
    tiles.insert(tiles.end(), found.begin(), found.end());
  }
  if (tiles.empty()) dem.fail("lists no file");
  return tiles;
}

/// A program's array has its northern row first, and two more keys to place it.
Dem dem_of(const TomlValue& section, Case& model) {
  const NumberArray* const array = section["dem"].array();
  if (array == nullptr) {
    if (section["origin"])
      section["origin"].fail("places a program's array; a file says itself where it lies");
    return read_tiles(tiles_of(section["dem"]), model);
  }
  const std::vector<int>& shape = array->shape;
  if (shape.size() != 2 || array->values.empty() || std::ssize(array->values) != 1LL * shape[0] * shape[1])
    section["dem"].fail(fmt::format("needs rows and columns, but has the shape {}", shape_text(shape)));
  if (std::ranges::any_of(array->values, [](double z) { return std::isinf(z); }))
    section["dem"].fail("has infinite values");
  const std::vector<double> sizes = section["cell_size"].numbers();
  if (sizes.empty() || sizes.size() > 2 || std::ranges::min(sizes) <= 0)
    section["cell_size"].fail("must be a number above 0, or two");
  const std::vector<double> origin = section["origin"] ? section["origin"].numbers() : std::vector{0.0, 0.0};
  if (origin.size() != 2) section["origin"].fail("must be the x and the y of the south-western corner");
  const formats::RasterGrid grid{.columns = shape[1],
                                 .rows = shape[0],
                                 .west = origin[0],
                                 .south = origin[1],
                                 .dx = sizes.front(),
                                 .dy = sizes.back()};
  Dem dem{.raster = {.grid = grid, .values = array->values}, .name = section["dem"].name()};
  reverse_rows(dem.raster.values, grid.rows);
  return dem;
}

/// Returns the name of its file or key.
std::filesystem::path take_mesh(const TomlValue& mesh, Case& model) {
  if (const MeshArrays* const arrays = mesh.mesh()) {
    model.terrain.mesh = connect_triangles(formats::mesh_from_arrays(*arrays, {mesh.name()}), {mesh.name()});
    return mesh.name();
  }
  std::filesystem::path file = mesh.path();
  read_mesh(file, file.extension() == ".node" || file.extension() == ".ele", model);
  return file;
}

void keep_domain(const TomlValue& section, Case& model) {
  Terrain& terrain = model.terrain;
  std::vector<double> kept(terrain.cells(), NAN);
  for (const Shape& shape : read_shapes(section["domain"], section, formats::Feature::polygons, model)) {
    for (const int cell : cells_inside(terrain, shape)) kept[cell] = terrain.bed[cell];
  }
  terrain.bed = std::move(kept);
  if (terrain.active_cells() == 0)
    section["domain"].fail(fmt::format("holds no cell of the terrain ({})", terrain.extent().text()));
}

PixelCrests crests_of_levees(const Case& model) {
  PixelCrests crests;
  for (const Path& line : model.levee_lines) {
    for (const Crossing& crossing : crossings(model.terrain, line)) {
      for (const Face& face : {crossing.face, model.terrain.twin(crossing.face)}) {
        double& crest = crests.emplace(face, crossing.height).first->second;
        crest = std::max(crest, crossing.height);
      }
    }
  }
  return crests;
}

}  // namespace

/// Tables of n for overland flow end at 0.8 (NRCS, TR-55, table 3-1), but buildings may be given more.
void check_manning(const TomlValue& given, Case& model) {
  double least = INFINITY;
  double most = 0;
  bool whole = !given.is_number();
  for (int cell = 0; cell < model.terrain.cells(); ++cell) {
    if (!model.terrain.active(cell)) continue;
    const double n = model.manning[cell];
    least = std::min(least, n);
    most = std::max(most, n);
    whole = whole && n == std::round(n);
  }
  if (most <= 1) return;
  const std::string what = fmt::format("reaches {:.4g}, but Manning's n is about 0.01 to 0.8; {}", most,
                                       whole ? "if these are classes of land cover, replace each by its n"
                                             : "if this is Strickler's coefficient, give 1 over it");
  if (whole || least >= 5) given.fail(what);
  model.notes.push_back(fmt::format("{} {}", given.name(), what));
}

void read_terrain(const TomlValue& section, Case& model) {
  section.allow_only({"dem", "mesh", "manning", "crs", "elevation_unit", "cell_size", "coarsen", "origin",
                      "domain", "layer"});
  const TerrainOptions options = read_terrain_options(section);
  if (section["mesh"]) {
    const std::filesystem::path name = take_mesh(section["mesh"], model);
    if (section["dem"]) {
      drape_mesh(dem_of(section, model), options, model);
    } else {
      settle_mesh(name, options, model);
    }
  } else {
    if (!section["dem"]) section.fail("needs a dem or a mesh");
    take_dem(dem_of(section, model), options, model);
  }
  if (section["domain"]) keep_domain(section, model);
  model.manning = read_field(section["manning"], {.without_data = {}}, model);
}

void read_cell_size(const TomlValue& section, Case& model) {
  constexpr double most_pixels = 1000;  // Along a cell.
  const bool by_size = section["cell_size"] && section["dem"].array() == nullptr;
  const TomlValue key = by_size ? section["cell_size"] : section["coarsen"];
  if (!key) return;
  if (by_size && section["coarsen"]) section.fail("has both a cell_size and coarsen; give one");
  if (!model.terrain.grid) key.fail("belongs to a raster; a mesh has the cells of its file");
  const formats::RasterGrid dem = *model.terrain.grid;
  const auto pixels = [&](double spacing) {
    const double ratio = by_size ? key.positive() / spacing : static_cast<double>(key.integer(1));
    if (ratio < 0.99 || ratio > most_pixels)
      key.fail(fmt::format("must make cells of 1 to {} times the DEM's, which are {:.6g} m wide", most_pixels,
                           spacing));
    return static_cast<int>(std::lround(ratio));
  };
  const int columns = pixels(dem.dx);
  const int rows = pixels(dem.dy);
  if (by_size && std::max(std::abs(columns * dem.dx / key.positive() - 1),
                          std::abs(rows * dem.dy / key.positive() - 1)) > 0.01) {
    model.notes.push_back(fmt::format("the cells are {:.6g} x {:.6g} m, a whole number of the DEM's",
                                      columns * dem.dx, rows * dem.dy));
  }
  if (columns * rows == 1) return;
  constexpr double most_cells = 1e7;  // The tables of the faces have indices of 32 bits.
  if (1.0 * dem.cells() / (columns * rows) > most_cells)
    key.fail("leaves more than 10 million cells; make them wider");
  require_memory(32.0 * dem.cells(), "the sub-grid terrain", key.location());
  model.subgrid = coarsen(model.terrain, model.manning, columns, rows, crests_of_levees(model));
}

}  // namespace fluvia::flood
