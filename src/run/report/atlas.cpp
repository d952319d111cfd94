#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/text.hpp"
#include "formats/raster.hpp"
#include "formats/vtk_reader.hpp"
#include "run/report/content.hpp"
#include "run/report/mesh_views.hpp"
#include "run/report/table.hpp"
#include "run/report/well_paths.hpp"

namespace fluvia::run::report {
namespace {

using std::filesystem::path;

/// Shares the page among the views, so that each field keeps at least a few frames.
ViewLimits limits_of(const std::vector<Field>& fields, std::size_t views) {
  constexpr int all_runs = 300'000;
  int frames = 0;
  for (const Field& field : fields) frames += std::min(field.frames(), 5);
  const int count = static_cast<int>(views);
  return {std::min(max_map_values / (frames * count), 65'000), std::min(all_runs / count, 100'000)};
}

/// A vector counts by its length.
std::vector<double> magnitudes(formats::VtkArray array) {
  if (array.components == 1) return std::move(array.values);
  std::vector<double> lengths(array.values.size() / array.components);
  for (std::size_t k = 0; k < array.values.size(); ++k)
    lengths[k / array.components] += array.values[k] * array.values[k];
  for (double& length : lengths) length = std::sqrt(length);
  return lengths;
}

/// Adds the fields that are new, or those of them that are `wanted`.
void add_fields(const std::vector<formats::VtkFrame>& frames, bool timed, const std::set<std::string>& wanted,
                Atlas& atlas) {
  std::vector<double> times;
  for (const formats::VtkFrame& frame : frames) times.push_back(frame.time);
  for (const auto& array : formats::VtuFile(frames.back().file).fields()) {
    if (std::ranges::count(atlas.fields, array.name, &Field::name) > 0 ||
        (!wanted.empty() && !wanted.contains(array.name)))
      continue;
    atlas.fields.push_back(
        {array.name, timed ? times : std::vector<double>(), [frames, name = array.name](int frame) {
           return magnitudes(formats::VtuFile(frames[frame].file).field(name));
         }});
  }
}

/// Empty unless the grid is a reservoir's, and has all three.
std::array<std::vector<double>, 3> indices_of(const formats::VtkMesh& mesh, const path& grid_file) {
  if (!std::filesystem::exists(grid_file)) return {};
  const formats::VtuFile grid(grid_file);
  if (std::ranges::count(grid.fields(), "K", &formats::VtuFile::Array::name) == 0) return {};
  std::array indices{grid.field("I").values, grid.field("J").values, grid.field("K").values};
  if (indices[0].size() != mesh.kinds.size()) return {};
  return indices;
}

Atlas mesh_atlas(const Run& run) {
  Atlas atlas;
  path first;
  for (const path& index : vtk_indexes(run)) {
    const std::vector<formats::VtkFrame> frames = formats::read_vtk_series(index);
    if (frames.empty()) continue;
    if (first.empty()) first = frames.back().file;
    add_fields(frames, true, {}, atlas);
  }
  if (first.empty()) return atlas;
  const path grid = run.file("grid.vtu");
  if (std::filesystem::exists(grid))
    add_fields({{0, grid}}, false, {"PORO", "PERMX", "PERMZ", "DEPTH"}, atlas);
  if (const path maxima = run.file("maxima.vtu"); std::filesystem::exists(maxima))
    add_fields({{0, maxima}}, false, {}, atlas);
  if (atlas.fields.empty()) return atlas;

  const formats::VtuFile file(first);
  formats::VtkMesh mesh = file.mesh();
  const bool by_point = std::ranges::count(file.fields(), "PointData", &formats::VtuFile::Array::section) > 0;
  atlas.places = by_point ? mesh.points.size() / 3 : mesh.kinds.size();
  atlas.indices = indices_of(mesh, grid);
  atlas.wells = read_well_paths(run, mesh);
  const std::vector<Cut> cuts =
      atlas.indices[0].empty() ? geometric_cuts(mesh) : logical_cuts(mesh, atlas.indices);
  for (const Cut& cut : cuts) {
    atlas.views.push_back(draw(mesh, cut, by_point, limits_of(atlas.fields, cuts.size())));
    atlas.views.back().wells = wells_in(cut, atlas.wells);
  }
  if (!by_point && std::ranges::any_of(mesh.kinds, corners_of_volume)) atlas.solid = std::move(mesh);
  return atlas;
}

View raster_view(const formats::RasterGrid& grid, ViewLimits limits) {
  const double aspect = (grid.east() - grid.west) / (grid.north() - grid.south);
  View view{"Map", "x", "y", grid.west, grid.east(), grid.south, grid.north(), aspect > 8 || aspect < 0.125};
  const int most = std::min(limits.places, limits.runs);
  const double scale = std::min(1.0, std::sqrt(static_cast<double>(most) / grid.cells()));
  view.reduced = scale < 1;
  view.height = std::clamp(static_cast<int>(scale * grid.rows), 1, most);
  view.width = std::clamp(static_cast<int>(scale * grid.columns), 1, most / view.height);
  for (int row = 0; row < view.height; ++row) {
    for (int column = 0; column < view.width; ++column) {
      view.pixels.push_back(static_cast<int>((row + 0.5) * grid.rows / view.height) * grid.columns +
                            static_cast<int>((column + 0.5) * grid.columns / view.width));
    }
  }
  return view;
}

Atlas raster_atlas(const Run& run) {
  auto maps = flood_maps(run);
  Atlas atlas;
  const std::string main = maps.contains("depth") ? "depth" : "probability";
  if (!maps.contains(main)) return atlas;
  for (const auto& [name, frames] : maps) {
    Field& field = atlas.fields.emplace_back(Field{name, {}, {}});
    std::vector<path> files;
    for (const auto& [time, file] : frames) {
      if (time != timeless) field.times.push_back(time);
      files.push_back(file);
    }
    field.read = [files](int frame) { return formats::read_raster(files[frame]).values; };
  }
  std::stable_partition(atlas.fields.begin(), atlas.fields.end(),
                        [&](const Field& field) { return field.name == main; });
  const formats::RasterGrid grid = formats::read_raster(maps[main].begin()->second).grid;
  atlas.places = grid.cells();
  atlas.views = {raster_view(grid, limits_of(atlas.fields, 1))};
  return atlas;
}

}  // namespace

std::vector<path> vtk_indexes(const Run& run) {
  std::vector<path> indexes = run.files_with(".pvd");
  std::stable_partition(indexes.begin(), indexes.end(),
                        [](const path& index) { return index.stem() == "writer"; });
  return indexes;
}

/// They are NAME.tif or NAME_SECONDSs.tif. In a folder of release 0.1, those at times that the balance lacks
/// are an earlier run's.
std::map<std::string, std::map<double, path>> flood_maps(const Run& run) {
  const Table balance = sample_table(run.file("balance.csv"), std::numeric_limits<int>::max());
  const std::vector<double> times = balance.columns.empty() ? std::vector<double>() : balance.columns[0];
  constexpr double rounding = 1e-6;  // Of the seconds in a name.
  std::map<std::string, std::map<double, path>> maps;
  for (const path& file : run.files_with(".tif")) {
    const std::string stem = file.stem().string();
    const std::size_t split = stem.rfind('_');
    std::optional<double> named;
    if (stem.ends_with('s') && split != std::string::npos)
      named = parse_number(stem.substr(split + 1, stem.size() - split - 2));
    if (!named) {
      maps[stem][timeless] = file;
    } else if (const auto time = std::ranges::upper_bound(times, *named - rounding);
               time != times.end() && *time < *named + rounding) {
      maps[stem.substr(0, split)][*time] = file;
    }
  }
  return maps;
}

Atlas read_atlas(const Run& run) {
  Atlas atlas = mesh_atlas(run);
  if (atlas.views.empty() && run.solver == "flood") atlas = raster_atlas(run);
  for (View& view : atlas.views) {
    view.x_label = run.label(view.x_label, "length");
    view.y_label = run.label(view.y_label, "length");
  }
  return atlas;
}

}  // namespace fluvia::run::report
