#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "reservoir/deck/schedule/draft.hpp"

namespace fluvia::reservoir {
namespace {

WellDraft& single_well(ScheduleDraft& draft, const Keyword& keyword) {
  if (keyword.records.empty()) keyword.fail("needs a first record that names the well");
  const std::vector<WellDraft*> wells = draft.wells(keyword.record());
  if (wells.size() != 1) keyword.record().fail("item 1 must name one well");
  return *wells.front();
}

/// One segment of a record's range. Its length and depth are changes, or else those of the range's end.
struct Piece {
  const Record* record;
  int outlet_number;
  int remaining;  ///< In its range, itself included.
};

SegmentDraft make_segment(const Piece& piece, const SegmentDraft& outlet, bool incremental,
                          const units::System& unit) {
  const Record& record = *piece.record;
  const double length = record.number(5) * unit.length;
  const double depth = record.number(6) * unit.length;
  SegmentDraft segment;
  segment.branch = record.integer(3);
  segment.length = incremental ? length : (length - outlet.distance) / piece.remaining;
  segment.distance = outlet.distance + segment.length;
  segment.depth = outlet.depth + (incremental ? depth : (depth - outlet.depth) / piece.remaining);
  segment.diameter = record.number(7) * unit.length;
  segment.roughness = record.number(8) * unit.length;
  if (segment.length <= 0 || segment.diameter <= 0)
    record.fail("a segment's length and diameter must be positive");
  segment.area = record.has(9) ? record.number(9) * unit.area()
                               : std::numbers::pi / 4 * segment.diameter * segment.diameter;
  segment.volume =
      record.has(10) ? record.number(10) * unit.area() * unit.length : segment.area * segment.length;
  record.ignore({11, 12, 13, 14, 15});  // Coordinates for plots, and the wall's thermal properties.
  return segment;
}

int nearest_segment(const WellDraft& well, const Record& record, double distance) {
  const std::vector<SegmentDraft>& all = well.segment_drafts;
  const int branch = record.integer(4);
  const int number = record.integer(11, 0);
  const auto found =
      number > 0 ? std::ranges::find(all, number, &SegmentDraft::number)
                 : std::ranges::min_element(all, {}, [&](const SegmentDraft& segment) {
                     return std::pair(segment.branch != branch, std::abs(segment.distance - distance));
                   });
  if (found == all.end()) record.fail(fmt::format("WELSEGS defines no segment {}", number));
  if (number <= 0 && found->branch != branch)
    record.fail(fmt::format("WELSEGS defines no branch {}", branch));
  return static_cast<int>(found - all.begin());
}

/// Linear between the node of a segment and the next node of its branch towards `distance`.
double depth_along(const std::vector<SegmentDraft>& all, int index, double distance) {
  const SegmentDraft& segment = all[index];
  int other = segment.outlet;
  for (int next = index + 1; next < std::ssize(all) && (distance > segment.distance || other < 0); ++next) {
    if (all[next].outlet == index && all[next].branch == segment.branch) other = next;
  }
  if (other < 0 || index == 0) return segment.depth;
  return std::lerp(segment.depth, all[other].depth,
                   (distance - segment.distance) / (all[other].distance - segment.distance));
}

}  // namespace

void read_segments(ScheduleDraft& draft, const Keyword& keyword) {
  WellDraft& well = single_well(draft, keyword);
  const units::System& unit = draft.unit;
  const Record& head = keyword.record();
  SegmentDraft top;
  top.depth = head.number(2) * unit.length;
  top.distance = head.number(3, 0) * unit.length;
  top.volume = head.number(4, 1e-5) * unit.area() * unit.length;
  const bool incremental = head.choice(5, {"ABS", "INC"}) == 1;
  const int losses = head.choice(6, {"H--", "HF-", "HFA"}, 2);
  well.friction = losses >= 1;
  well.acceleration = losses == 2;
  head.accept(7, {"HO"});
  head.ignore({8, 9, 10, 11, 12});  // Coordinates for plots, and the wall's thermal properties.

  std::map<int, Piece> waiting;
  for (const Record& record : std::span(keyword.records).subspan(1)) {
    const int first = record.integer(1);
    const int last = record.integer(2, first);
    if (first < 2 || last < first || last > 100'000)
      record.fail("items 1 and 2 must be a range of segments from 2 up");
    for (int number = first; number <= last; ++number) {
      waiting[number] = {&record, number == first ? record.integer(4) : number - 1, last - number + 1};
    }
  }
  std::vector<SegmentDraft> segments{top};
  while (!waiting.empty()) {
    const auto placed = [&](int number) {
      return std::ranges::find(segments, number, &SegmentDraft::number);
    };
    const auto next = std::ranges::find_if(
        waiting, [&](const auto& entry) { return placed(entry.second.outlet_number) != segments.end(); });
    if (next == waiting.end()) waiting.begin()->second.record->fail("its outlets do not lead to segment 1");
    const auto outlet = placed(next->second.outlet_number);
    SegmentDraft segment = make_segment(next->second, *outlet, incremental, unit);
    segment.number = next->first;
    segment.outlet = static_cast<int>(outlet - segments.begin());
    segments.push_back(segment);
    waiting.erase(next);
  }
  for (Perforation& perforation : well.perforations) {
    if (!perforation.has_segment) continue;
    const auto kept =
        std::ranges::find(segments, well.segment_drafts[perforation.segment].number, &SegmentDraft::number);
    perforation.has_segment = kept != segments.end();
    perforation.segment = perforation.has_segment ? static_cast<int>(kept - segments.begin()) : 0;
  }
  well.segment_drafts = std::move(segments);
}

void read_segment_connections(ScheduleDraft& draft, const Keyword& keyword) {
  WellDraft& well = single_well(draft, keyword);
  if (well.segment_drafts.empty()) keyword.fail("needs WELSEGS for the well before it");
  const double length = draft.unit.length;
  double last_end = 0;
  for (const Record& record : std::span(keyword.records).subspan(1)) {
    const int cell = draft.source.cell(record, 1);
    const double start = record.has(5) ? record.number(5) * length : last_end;
    last_end = record.has(6) ? record.number(6) * length
                             : start + draft.cells.mesh->shape(cell).size[Direction::read(record, 7).axis];
    record.ignore({7, 10});  // The direction beside a given end, and a thermal length.
    const double distance = (start + last_end) / 2;
    const int segment = nearest_segment(well, record, distance);
    const double depth = record.number(9, 0) * length;
    if (!draft.cells.rock.active(cell)) continue;
    const auto perforation = std::ranges::find(well.perforations, cell, &Perforation::cartesian_index);
    if (perforation == well.perforations.end()) record.fail("COMPDAT has made no connection in this cell");
    perforation->has_segment = true;
    perforation->segment = segment;
    perforation->distance = distance;
    perforation->depth = depth > 0   ? depth
                         : depth < 0 ? draft.model.grid.depth[perforation->cell]
                                     : depth_along(well.segment_drafts, segment, distance);
  }
}

}  // namespace fluvia::reservoir
