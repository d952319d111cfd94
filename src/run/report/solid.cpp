#include "run/report/solid.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "run/report/mesh_views.hpp"

// Each array is stored as the differences between its neighbours, byte plane by byte plane, and deflated. The
// regular numbering of a grid then takes almost no room. solid_cells.js undoes that.

namespace fluvia::run::report {
namespace {

constexpr std::size_t most_solid_cells = 2'500'000;
constexpr std::size_t most_solid_bytes = 9'000'000;
constexpr std::size_t most_geometry_bytes = 6'000'000;
constexpr int most_solid_frames = 24;
/// Values read from the result files, which is what the view costs in time.
constexpr std::size_t most_solid_values = 40'000'000;
constexpr std::uint8_t no_value = 255;

using Packed = std::vector<unsigned char>;

template <class Unsigned>
Packed packed(const std::vector<Unsigned>& values) {
  const std::size_t count = values.size();
  std::vector<unsigned char> planes(count * sizeof(Unsigned));
  Unsigned before = 0;
  for (std::size_t k = 0; k < count; before = values[k++]) {
    const auto difference = static_cast<Unsigned>(values[k] - before);
    for (std::size_t byte = 0; byte < sizeof(Unsigned); ++byte)
      planes[byte * count + k] = static_cast<unsigned char>(difference >> (8 * byte));
  }
  uLongf size = compressBound(planes.size());
  Packed result(size);
  if (compress2(result.data(), &size, planes.data(), planes.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  result.resize(size);
  return result;
}

/// The points of a cell that stand for the corners of a hexahedron, some of which coincide.
std::array<int, 8> corners_as_hexahedron(std::size_t points) {
  switch (points) {
    case 3: return {0, 1, 2, 2, 0, 1, 2, 2};
    case 4: return {0, 1, 2, 2, 3, 3, 3, 3};
    case 5: return {0, 1, 2, 3, 4, 4, 4, 4};
    case 6: return {0, 1, 2, 2, 3, 4, 5, 5};
    default: return {0, 1, 2, 3, 4, 5, 6, 7};
  }
}

Packed packed_corner(const formats::VtkMesh& mesh, int corner) {
  std::vector<std::uint32_t> points(mesh.kinds.size());
  for (int cell = 0; cell < std::ssize(points); ++cell) {
    const std::span<const int> nodes = nodes_of(mesh, cell);
    const bool is_sheet = mesh.kinds[cell] == formats::VtkCell::quadrilateral;
    points[cell] = nodes[is_sheet ? corner % 4 : corners_as_hexahedron(nodes.size())[corner] % nodes.size()];
  }
  return packed(points);
}

/// The mesh in parts of a page that is not yet known to have room for them.
struct Geometry {
  std::array<double, 3> low{};
  std::array<double, 3> high{};
  std::vector<Packed> coordinates;  ///< 16 bits for each, from `low` to `high`.
  std::vector<Packed> corners;
  std::vector<Packed> indices;

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const auto* arrays : {&coordinates, &corners, &indices}) {
      for (const Packed& array : *arrays) sum += array.size();
    }
    return sum;
  }
};

Geometry geometry_of(const Atlas& atlas) {
  const std::vector<double>& points = atlas.solid.points;
  Geometry geometry;
  std::vector<std::uint16_t> codes(points.size() / 3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double& low = geometry.low[axis] = points[axis];
    double& high = geometry.high[axis] = points[axis];
    for (std::size_t k = axis; k < points.size(); k += 3) {
      low = std::min(low, points[k]);
      high = std::max(high, points[k]);
    }
    const double scale = high > low ? std::numeric_limits<std::uint16_t>::max() / (high - low) : 0;
    for (std::size_t k = 0; k < codes.size(); ++k)
      codes[k] = static_cast<std::uint16_t>(std::lrint(scale * (points[3 * k + axis] - low)));
    geometry.coordinates.push_back(packed(codes));
  }
  for (int corner = 0; corner < 8; ++corner) geometry.corners.push_back(packed_corner(atlas.solid, corner));
  for (const std::vector<double>& index : atlas.indices) {
    if (!index.empty())
      geometry.indices.push_back(packed(std::vector<std::uint32_t>(index.begin(), index.end())));
  }
  return geometry;
}

/// A byte for each value: of its range or, where that spans many decades, of its logarithm's.
struct SolidFrame {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  bool log = false;
  Packed codes;

  explicit SolidFrame(const std::vector<double>& values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    log = low > 0 && high > 1000 * low;
    const double span = log ? std::log(high / low) : high - low;
    const double scale = span > 0 ? (no_value - 1) / span : 0;
    std::vector<std::uint8_t> bytes(values.size(), no_value);
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (std::isfinite(values[k]))
        bytes[k] = static_cast<std::uint8_t>(
            std::lrint(scale * (log ? std::log(values[k] / low) : values[k] - low)));
    }
    codes = packed(bytes);
  }
};

/// The frames in the order in which they get room: the last, the first, and then ever finer halves.
std::vector<int> by_priority(int frames) {
  const std::vector<int> candidates = spread(frames, most_solid_frames);
  std::vector<int> order{candidates.back()};
  for (std::size_t parts = 1; order.size() < candidates.size(); parts *= 2) {
    for (std::size_t part = 0; part < parts; ++part) {
      const int frame = candidates[part * candidates.size() / parts];
      if (std::ranges::count(order, frame) == 0) order.push_back(frame);
    }
  }
  return order;
}

/// The fields take turns, until the bytes or the time are used up. Each gets its frames by their numbers.
std::vector<std::map<int, SolidFrame>> frames_within(const Atlas& atlas, std::size_t bytes) {
  std::vector<std::map<int, SolidFrame>> chosen(atlas.fields.size());
  std::size_t values_read = 0;
  for (std::size_t turn = 0; turn < most_solid_frames; ++turn) {
    for (std::size_t k = 0; k < atlas.fields.size(); ++k) {
      const std::vector<int> order = by_priority(atlas.fields[k].frames());
      if (turn >= order.size()) continue;
      values_read += atlas.places;
      if (values_read > most_solid_values) return chosen;
      const std::vector<double> values = atlas.fields[k].read(order[turn]);
      if (values.size() != atlas.places) continue;  // An earlier run on another grid left it.
      SolidFrame frame(values);
      if (frame.codes.size() > bytes) return chosen;
      bytes -= frame.codes.size();
      chosen[k].emplace(order[turn], std::move(frame));
    }
  }
  return chosen;
}

Json describe_solid_field(const Run& run, const Field& field, const std::map<int, SolidFrame>& frames,
                          Blob& blob) {
  Json list = Json::array();
  for (const auto& [number, frame] : frames) {
    list.push_back(
        {{"low", frame.low}, {"high", frame.high}, {"log", frame.log}, {"codes", blob.add(frame.codes)}});
    if (!field.times.empty()) list.back()["time"] = field.times[number];
  }
  return {{"label", run.label(field.name)}, {"all_frames", field.frames()}, {"frames", std::move(list)}};
}

}  // namespace

Json describe_solid(const Run& run, const Atlas& atlas, Blob& blob) {
  const std::size_t cells = atlas.solid.kinds.size();
  if (cells == 0 || atlas.views.empty()) return nullptr;
  Json description{{"cells", cells}};
  if (cells > most_solid_cells) return description;
  const Geometry geometry = geometry_of(atlas);
  if (geometry.bytes() > most_geometry_bytes) return description;

  const std::vector<std::map<int, SolidFrame>> frames =
      frames_within(atlas, most_solid_bytes - geometry.bytes());
  for (std::size_t k = 0; k < frames.size(); ++k) {
    if (!frames[k].empty())
      description["fields"].push_back(describe_solid_field(run, atlas.fields[k], frames[k], blob));
  }
  const auto added = [&](const std::vector<Packed>& arrays) {
    Json places = Json::array();
    for (const Packed& array : arrays) places.push_back(blob.add(array));
    return places;
  };
  description.update({{"all_fields", atlas.fields.size()},
                      {"low", geometry.low},
                      {"high", geometry.high},
                      {"coordinates", added(geometry.coordinates)},
                      {"corners", added(geometry.corners)},
                      {"indices", added(geometry.indices)}});
  return description;
}

}  // namespace fluvia::run::report
