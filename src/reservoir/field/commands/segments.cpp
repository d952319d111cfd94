#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/field/commands/batch.hpp"

namespace fluvia::reservoir {
namespace {

WellDefinition& single_well(Batch& batch, const std::string& name) {
  const std::vector<WellDefinition*> wells = batch.wells(name);
  if (wells.size() != 1) batch.fail(fmt::format("\"{}\" must name one well", name));
  return *wells.front();
}

int segment_for(const Batch& batch, const std::vector<PlacedSegment>& all, const AttachConnection& command) {
  if (command.segment > 0) {
    const auto named = std::ranges::find(all, command.segment, &PlacedSegment::number);
    if (named == all.end()) batch.fail(fmt::format("WELSEGS defines no segment {}", command.segment));
    return static_cast<int>(named - all.begin());
  }
  const auto nearest = std::ranges::min_element(all, {}, [&](const PlacedSegment& segment) {
    return std::pair(segment.branch != command.branch, std::abs(segment.distance - command.distance));
  });
  if (nearest->branch != command.branch)
    batch.fail(fmt::format("WELSEGS defines no branch {}", command.branch));
  return static_cast<int>(nearest - all.begin());
}

/// Linear between the node of a segment and the next node of its branch towards `distance`.
double depth_along(const std::vector<PlacedSegment>& all, int index, double distance) {
  const PlacedSegment& segment = all[index];
  int other = segment.outlet;
  for (int next = index + 1; next < std::ssize(all) && (distance > segment.distance || other < 0); ++next) {
    if (all[next].outlet == index && all[next].branch == segment.branch) other = next;
  }
  if (other < 0 || index == 0) return segment.depth;
  return std::lerp(segment.depth, all[other].depth,
                   (distance - segment.distance) / (all[other].distance - segment.distance));
}

}  // namespace

void act(Batch& batch, const DefineSegments& command) {
  WellDefinition& well = single_well(batch, command.well);
  well.friction = command.friction;
  well.acceleration = command.acceleration;
  // A connection stays with the segment of its number.
  for (Perforation& perforation : well.perforations) {
    if (!perforation.has_segment) continue;
    const int number = well.placed_segments[perforation.segment].number;
    const auto kept = std::ranges::find(command.segments, number, &PlacedSegment::number);
    perforation.has_segment = kept != command.segments.end();
    perforation.segment = perforation.has_segment ? static_cast<int>(kept - command.segments.begin()) : 0;
  }
  well.placed_segments = command.segments;
}

void act(Batch& batch, const FitDevice& command) {
  for (WellDefinition* well : batch.wells(command.wells)) {
    for (int number = command.first_segment; number <= command.last_segment; ++number) {
      const auto segment = std::ranges::find(well->placed_segments, number, &PlacedSegment::number);
      if (segment == well->placed_segments.end()) {
        batch.fail(fmt::format("WELSEGS defines no segment {} for well {}", number,
                               batch.model.schedule.well_names[well->index]));
      }
      segment->fitting = command.fitting;
    }
  }
}

void act(Batch& batch, const AttachConnection& command) {
  WellDefinition& well = single_well(batch, command.well);
  if (well.placed_segments.empty()) batch.fail("it needs WELSEGS for the well before it");
  const int segment = segment_for(batch, well.placed_segments, command);
  const WellSite site = batch.sites(command.cell);
  if (site.cell < 0) return;
  const auto perforation = std::ranges::find(well.perforations, command.cell, &Perforation::address);
  if (perforation == well.perforations.end()) batch.fail("COMPDAT has made no connection in this cell");
  perforation->has_segment = true;
  perforation->segment = segment;
  perforation->distance = command.distance;
  perforation->length = command.length;
  if (command.depth > 0) {
    perforation->depth = command.depth;
  } else if (command.depth < 0) {
    perforation->depth = site.depth;
  } else {
    perforation->depth = depth_along(well.placed_segments, segment, command.distance);
  }
}

}  // namespace fluvia::reservoir
