#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>
#include <span>

#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::reservoir {
namespace {

// Coordinates serve plots, and the wall's properties serve a thermal well model.
// clang-format off
const std::vector<Item> top_segment_items{
    {"wells"}, {"depth", as::length}, {"distance", as::length, 0}, {"volume", as::volume, 1e-5}, {"measure"},
    {"losses"}, only_as("flow_model", "HO"), ignored("x"), ignored("y"), ignored("wall_area"),
    ignored("wall_heat_capacity"), ignored("wall_conductivity")};
const std::vector<Item> segment_items{
    {"first"}, {"last"}, {"branch"}, {"outlet"}, {"length", as::length}, {"depth", as::length},
    {"diameter", as::length}, {"roughness", as::length}, {"area", as::area}, {"volume", as::volume}, ignored("x"),
    ignored("y"), ignored("wall_area"), ignored("wall_heat_capacity"), ignored("wall_conductivity")};
const std::vector<Item> attachment_items{
    {"i"}, {"j"}, {"k"}, {"branch"}, {"start", as::length}, {"end", as::length}, ignored("direction"),
    {"end_of_range"}, {"depth", as::length, 0}, ignored("thermal_length"), {"segment", as::number, 0}};
// clang-format on

const Record& first_record(const Keyword& keyword) {
  if (keyword.records.empty()) keyword.fail("needs a first record that names the well");
  return keyword.record();
}

/// One segment of a record's range. Its length and depth are changes, or else those of the range's end.
struct Piece {
  NamedRecord record;
  int outlet_number;
  int remaining;  ///< In its range, itself included.
};

PlacedSegment make_segment(const Piece& piece, const PlacedSegment& outlet, bool incremental) {
  const NamedRecord& record = piece.record;
  const double length = record.number("length");
  const double depth = record.number("depth");
  PlacedSegment segment;
  segment.branch = record.integer("branch");
  segment.length = incremental ? length : (length - outlet.distance) / piece.remaining;
  segment.distance = outlet.distance + segment.length;
  segment.depth = outlet.depth + (incremental ? depth : (depth - outlet.depth) / piece.remaining);
  segment.diameter = record.number("diameter");
  segment.roughness = record.number("roughness");
  if (segment.length <= 0 || segment.diameter <= 0)
    record.record().fail("a segment's length and diameter must be positive");
  segment.area = record.given("area").value_or(std::numbers::pi / 4 * segment.diameter * segment.diameter);
  segment.volume = record.given("volume").value_or(segment.area * segment.length);
  return segment;
}

/// By the segments' numbers.
std::map<int, Piece> read_pieces(const ReadContext& context) {
  std::map<int, Piece> pieces;
  for (const Record& each : std::span(context.keyword.records).subspan(1)) {
    const NamedRecord record(context.source, each, segment_items);
    const int first = record.integer("first");
    const int last = record.has("last") ? record.integer("last") : first;
    if (first < 2 || last < first || last > 100'000)
      each.fail("items 1 and 2 must be a range of segments from 2 up");
    for (int number = first; number <= last; ++number) {
      pieces.erase(number);
      pieces.emplace(number, Piece{.record = record,
                                   .outlet_number = number == first ? record.integer("outlet") : number - 1,
                                   .remaining = last - number + 1});
    }
  }
  return pieces;
}

std::vector<DatedCommand> read_segments(const ReadContext& context) {
  const NamedRecord head(context.source, first_record(context.keyword), top_segment_items);
  PlacedSegment top;
  top.depth = head.number("depth");
  top.distance = head.number("distance");
  top.volume = head.number("volume");
  const bool incremental = head.choice<bool>("measure", {{"ABS", false}, {"INC", true}});
  enum Losses { weight, friction, acceleration };
  const auto losses = head.choice<Losses>(
      "losses", {{"H--", weight}, {"HF-", friction}, {"HFA", acceleration}}, acceleration);

  std::vector<PlacedSegment> segments{top};
  const auto placed = [&](int number) { return std::ranges::find(segments, number, &PlacedSegment::number); };
  for (std::map<int, Piece> waiting = read_pieces(context); !waiting.empty();) {
    const auto next = std::ranges::find_if(
        waiting, [&](const auto& entry) { return placed(entry.second.outlet_number) != segments.end(); });
    if (next == waiting.end())
      waiting.begin()->second.record.record().fail("its outlets do not lead to segment 1");
    const auto outlet = placed(next->second.outlet_number);
    PlacedSegment segment = make_segment(next->second, *outlet, incremental);
    segment.number = next->first;
    segment.outlet = static_cast<int>(outlet - segments.begin());
    segments.push_back(segment);
    waiting.erase(next);
  }
  return {located(DefineSegments{.well = head.wells(),
                                 .segments = std::move(segments),
                                 .friction = losses >= friction,
                                 .acceleration = losses == acceleration},
                  head.record())};
}

/// The cell of a record, and with an end of its range all up to that along the direction.
std::vector<int> cells_of_attachment(const NamedRecord& record, const Mesh& mesh) {
  std::vector<int> cells{record.cell("i")};
  if (!record.has("end_of_range")) return cells;
  const int axis = Direction::read(record.record(), record.position("direction")).axis;
  const int count = record.coordinate("end_of_range", axis) - mesh.position(cells.front())[axis];
  while (std::ssize(cells) <= std::abs(count))
    cells.push_back(cells.back() + (count < 0 ? -1 : 1) * mesh.stride(axis));
  return cells;
}

/// Of the well in each cell: the cell's size, scaled to fit between the start and the end if both are given.
std::vector<double> lengths_in(const std::vector<int>& cells, const NamedRecord& record, const Mesh& mesh,
                               double start) {
  if (record.has("end") && cells.size() == 1) return {record.number("end") - start};
  const int axis = Direction::read(record.record(), record.position("direction")).axis;
  std::vector<double> lengths;
  for (const int cell : cells) lengths.push_back(mesh.shape(cell).size[axis]);
  const double whole = std::reduce(lengths.begin(), lengths.end());
  for (double& length : lengths)
    length *= record.has("end") && whole > 0 ? (record.number("end") - start) / whole : 1;
  return lengths;
}

std::vector<DatedCommand> read_attachments(const ReadContext& context) {
  const std::string& well = first_record(context.keyword).text(1);
  const Mesh& mesh = *context.model.reporting.mesh;
  std::vector<DatedCommand> commands;
  double distance = 0;
  for (const Record& each : std::span(context.keyword.records).subspan(1)) {
    const NamedRecord record(context.source, each, attachment_items);
    const std::vector<int> cells = cells_of_attachment(record, mesh);
    distance = record.given("start").value_or(distance);
    const std::vector<double> lengths = lengths_in(cells, record, mesh, distance);
    for (std::size_t k = 0; k < cells.size(); distance += lengths[k++]) {
      commands.push_back(located(AttachConnection{.well = well,
                                                  .cell = cells[k],
                                                  .branch = record.integer("branch"),
                                                  .distance = distance + lengths[k] / 2,
                                                  .length = lengths[k],
                                                  .segment = record.integer("segment"),
                                                  .depth = record.number("depth")},
                                 each));
    }
  }
  return commands;
}

}  // namespace

CommandKeywords segment_keywords() {
  return {{.name = "WELSEGS", .read_whole = read_segments},
          {.name = "COMPSEGS", .read_whole = read_attachments}};
}

}  // namespace fluvia::reservoir
