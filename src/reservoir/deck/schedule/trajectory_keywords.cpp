#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/schedule/command_keywords.hpp"
#include "reservoir/discretise/grid/well_path.hpp"

// WELTRAJ gives a well's path, and COMPTRAJ connects the cells along a stretch of it.

namespace fluvia::reservoir {
namespace {

// clang-format off
const std::vector<Item> station_items{
    {"well"}, {"branch", as::number, 1}, {"x"}, {"y"}, {"depth", as::length}, {"distance", as::length}};
const std::vector<Item> stretch_items{
    {"well"}, {"branch", as::number, 1}, {"top", as::length}, {"bottom", as::length}, only_as("measure", "MD"),
    {"completion", as::number, 0}, {"status"}, {"saturation_table", as::number, 0},
    {"factor", as::transmissibility, 0}, {"diameter", as::length, 0}, {"flow_capacity", as::flow_capacity, 0},
    {"skin", as::number, 0}, only("d_factor", 0)};
// clang-format on

struct Station {
  double distance;  ///< Along the well.
  Point point;
};

/// From the map of MAPAXES, if the deck has one, to the grid.
Point place_of(const NamedRecord& station, const Reporting& reporting) {
  Point point{station.number("x"), station.number("y")};
  if (const std::vector<double>& axes = reporting.map_axes; !axes.empty()) {
    const Point origin{axes[2], axes[3]};
    const auto along = [&](const Point& end) {
      return dot(point - origin, end - origin) / std::sqrt(dot(end - origin, end - origin));
    };
    point = {along({axes[4], axes[5]}), along({axes[0], axes[1]})};
  }
  const std::string& map_units = reporting.map_units;
  double unit = reporting.units.length;
  if (!reporting.map_axes.empty() && !map_units.empty()) unit = map_units.starts_with('F') ? units::foot : 1;
  return {unit * point.x, unit * point.y, station.number("depth")};
}

std::vector<Station> stations_of(const ReadContext& context, const std::string& well, int branch) {
  std::vector<Station> stations;
  for (const Record* record : context.source.records("WELTRAJ")) {
    if (record->text(1) != well) continue;
    const NamedRecord station(context.source, *record, station_items);
    if (station.integer("branch") != branch) continue;
    if (!stations.empty() && station.number("distance") <= stations.back().distance)
      station.fail("distance", "must exceed that of the point before");
    stations.push_back({station.number("distance"), place_of(station, context.model.reporting)});
  }
  return stations;
}

/// The points of the path from one distance to another.
std::vector<Point> path_between(const std::vector<Station>& stations, double top, double bottom) {
  std::vector<Point> path;
  for (std::size_t leg = 1; leg < stations.size(); ++leg) {
    const Station& from = stations[leg - 1];
    const Station& to = stations[leg];
    if (to.distance <= top || from.distance >= bottom) continue;
    const auto at = [&](double distance) {
      const double share = std::clamp((distance - from.distance) / (to.distance - from.distance), 0.0, 1.0);
      return from.point + share * (to.point - from.point);
    };
    if (path.empty()) path.push_back(at(top));
    path.push_back(at(bottom));
  }
  return path;
}

std::vector<DatedCommand> read_stations(const ReadContext& context) {
  for (const Record& record : context.keyword.records) {
    const NamedRecord station(context.source, record, station_items);
    station.text("well");
    for (const char* name : {"branch", "x", "y", "depth", "distance"}) station.number(name);
  }
  return {};
}

void read_stretch(const NamedRecord& record, const ReadContext& context,
                  std::vector<DatedCommand>& commands) {
  const std::string& well = record.text("well");
  const std::vector<Station> stations = stations_of(context, well, record.integer("branch"));
  if (stations.size() < 2) record.record().fail(fmt::format("WELTRAJ gives this branch of {} no path", well));
  const Mesh& mesh = *context.model.reporting.mesh;
  const std::vector<Passage> passages =
      trace_path(mesh, path_between(stations, record.given("top").value_or(-unlimited),
                                    record.given("bottom").value_or(unlimited)));
  if (passages.empty()) record.record().fail(fmt::format("this stretch of {} passes through no cell", well));

  const double diameter = record.number("diameter");
  for (const Passage& passage : passages) {
    const auto [i, j, k] = mesh.position(passage.cell);
    const Connect connect{
        .wells = well,
        .column = {i, j},
        .first_layer = k,
        .last_layer = k,
        .open = read_status(record) == WellStatus::open,
        .saturation_region = record.integer("saturation_table") - 1,
        .axis = static_cast<int>(std::ranges::max_element(passage.lengths) - passage.lengths.begin()),
        .radius = (diameter > 0 ? diameter : units::foot) / 2,
        .skin = record.number("skin"),
        .factor = record.number("factor"),
        .flow_capacity = record.number("flow_capacity"),
        .lengths = passage.lengths,
        .completion = record.integer("completion")};
    commands.push_back(located(connect, record.record()));
  }
  commands.push_back(
      located(SetConnectionOrder{.wells = well, .order = ConnectionOrder::input}, record.record()));
}

std::vector<DatedCommand> read_stretches(const ReadContext& context) {
  if (context.model.grid.dual_porosity) context.keyword.fail("is not supported with DUALPORO");
  std::vector<DatedCommand> commands;
  for (const Record& record : context.keyword.records)
    read_stretch(NamedRecord(context.source, record, stretch_items), context, commands);
  return commands;
}

}  // namespace

std::optional<std::array<int, 2>> head_of_trajectory(const ReadContext& context, const std::string& well) {
  const std::vector<Station> stations = stations_of(context, well, 1);
  if (stations.size() < 2) return std::nullopt;
  const Mesh& mesh = *context.model.reporting.mesh;
  const std::vector<Passage> passages = trace_path(mesh, path_between(stations, -unlimited, unlimited));
  if (passages.empty()) return std::nullopt;
  const auto [i, j, k] = mesh.position(passages.front().cell);
  return std::array{i, j};
}

CommandKeywords trajectory_keywords() {
  return {{.name = "WELTRAJ", .items = station_items, .read_whole = read_stations},
          {.name = "COMPTRAJ", .items = stretch_items, .read_whole = read_stretches}};
}

}  // namespace fluvia::reservoir
