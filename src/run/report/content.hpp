#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/vtk_writer.hpp"

// What a report shows, before it is thinned out to fit the page.

namespace fluvia::run::report {

inline constexpr double seconds_in_day = 86400;

/// What run.json says of the result files.
struct Run {
  std::filesystem::path folder;
  std::string solver;
  std::map<std::string, std::string> units;
  long long runs = 0;  ///< Of a batch, so far.
  int swept_names = 0;
  std::set<std::string> files;  ///< The run's own, by their names in the folder.
  std::optional<double> start;  ///< The date of time 0, in days since 1970.

  /// The path of a result, or an empty one if the run has not written it.
  std::filesystem::path file(const std::string& name) const {
    return files.contains(name) ? folder / name : std::filesystem::path();
  }
  std::vector<std::filesystem::path> files_with(const std::string& extension) const {
    std::vector<std::filesystem::path> found;
    for (const std::string& name : files) {
      if (name.ends_with(extension)) found.push_back(folder / name);
    }
    return found;
  }

  /// The name, with its unit if it has one.
  std::string label(const std::string& name, const std::string& quantity) const {
    const auto unit = units.find(quantity);
    return unit == units.end() || unit->second.empty() ? name : name + " (" + unit->second + ")";
  }
  std::string label(const std::string& name) const { return label(name, name); }
};

Run read_run(const std::filesystem::path& folder);

struct Curve {
  std::string name;
  std::vector<double> x;
  std::vector<double> y;  ///< NaN leaves a gap.
  bool marks = false;     ///< Measurements, which no line joins.
  /// The edges of a band around the curve, for each x; or empty.
  std::vector<double> low;
  std::vector<double> high;
  /// Curves of one family share a colour, and are shown or left out together. Without one, a curve is alone.
  std::string family;
  int dashes = 0;  ///< The number of its pattern; 0 is solid.
};

struct Chart {
  std::string section;
  std::string title;
  std::string x_label;
  std::vector<Curve> curves;
  bool dots = false;
  std::optional<double> start;  ///< With this, x counts days from that date, as in `Run`.
  bool from_zero = false;       ///< The axis of y includes 0.
};

/// The page gives this section the figures of run.json too.
inline constexpr const char* balance_section = "Balance";

std::vector<Chart> read_charts(const Run& run);
std::vector<Chart> read_sweep_charts(const Run& run);

/// A map or a slice, as pixels that each name a place in the fields' arrays.
struct View {
  std::string name;
  std::string x_label;
  std::string y_label;
  double left = 0;
  double right = 1;
  double bottom = 0;
  double top = 1;
  bool stretched = false;  ///< The two axes need not have one scale.
  bool reduced = false;    ///< Some cells fall between the pixels.
  int width = 1;
  int height = 1;                 ///< 1 for a profile along a line.
  std::vector<int> pixels;        ///< By rows from the bottom; -1 where there is nothing.
  std::array<int, 2> axes{0, 1};  ///< Those of the mesh along the width and the height.
  std::vector<int> wells;         ///< Those of the atlas that it shows.
};

struct Field {
  std::string name;
  std::vector<double> times;  ///< Empty for a field that does not change.
  std::function<std::vector<double>(int frame)> read;

  int frames() const { return times.empty() ? 1 : static_cast<int>(times.size()); }
};

/// How much a view may hold.
struct ViewLimits {
  int places = 0;
  int runs = 0;  ///< Of pixels with one place.
};

struct WellPath {
  std::string name;
  bool injects = false;
  std::vector<int> cells;      ///< From the heel to the toe.
  std::vector<double> points;  ///< x, y and z of the centres of some of them.
};

struct Atlas {
  std::vector<View> views;
  std::vector<Field> fields;
  std::size_t places = 0;  ///< The length of each field.
  std::vector<WellPath> wells;
  formats::VtkMesh solid;                      ///< Empty unless the fields fill the cells of a volume.
  std::array<std::vector<double>, 3> indices;  ///< I, J and K of each cell of a reservoir; or empty.
};

/// The values that all maps of a page may hold, at two bytes each.
inline constexpr int max_map_values = 2'000'000;

Atlas read_atlas(const Run& run);

/// The indexes of the run's VTK series, with the main one first.
std::vector<std::filesystem::path> vtk_indexes(const Run& run);

/// The time of a map that has none, such as a maximum.
inline constexpr double timeless = -1;

/// The GeoTIFFs of a flood, by name and time.
std::map<std::string, std::map<double, std::filesystem::path>> flood_maps(const Run& run);

/// At most `most` of the numbers from 0 to `count` - 1, evenly spread; the last is always among them.
inline std::vector<int> spread(long long count, long long most) {
  std::vector<int> chosen;
  most = most < count ? most : count;
  for (long long k = 0; k < most; ++k)
    chosen.push_back(static_cast<int>(most == 1 ? count - 1 : k * (count - 1) / (most - 1)));
  return chosen;
}

}  // namespace fluvia::run::report
