#include <algorithm>
#include <map>
#include <numbers>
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
  Items record;
  int outlet_number;
  int remaining;  ///< In its range, itself included.
};

PlacedSegment make_segment(const Piece& piece, const PlacedSegment& outlet, bool incremental) {
  const Items& record = piece.record;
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
    const Items record(context.source, each, segment_items);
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
  const Items head(context.source, first_record(context.keyword), top_segment_items);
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

std::vector<DatedCommand> read_attachments(const ReadContext& context) {
  const std::string& well = first_record(context.keyword).text(1);
  std::vector<DatedCommand> commands;
  double end = 0;
  for (const Record& each : std::span(context.keyword.records).subspan(1)) {
    const Items record(context.source, each, attachment_items);
    const int cell = record.cell("i");
    const double start = record.given("start").value_or(end);
    if (record.has("end")) {
      end = record.number("end");
    } else {
      const int axis = Direction::read(each, record.position("direction")).axis;
      end = start + context.model.reporting.mesh->shape(cell).size[axis];
    }
    commands.push_back(located(AttachConnection{.well = well,
                                                .cell = cell,
                                                .branch = record.integer("branch"),
                                                .distance = (start + end) / 2,
                                                .segment = record.integer("segment"),
                                                .depth = record.number("depth")},
                               each));
  }
  return commands;
}

}  // namespace

CommandKeywords segment_keywords() {
  return {{.name = "WELSEGS", .read_whole = read_segments},
          {.name = "COMPSEGS", .read_whole = read_attachments}};
}

}  // namespace fluvia::reservoir
