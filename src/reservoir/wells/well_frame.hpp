#pragma once

#include <vector>

#include "reservoir/kernels/well_data.hpp"

namespace fluvia::reservoir {

/// All that the well system's kernels read, apart from the cells. Its slots are those of this rank.
struct WellFrame {
  std::vector<WellSetting> settings;
  std::vector<SlotSetting> slots;
  std::vector<SegmentSetting> segments;
  std::vector<FlowDevice> devices;
  std::vector<int> open_slots;
  std::vector<int> saturation_regions;
  std::vector<double> offset_heads;
  std::vector<double> unknowns;
  std::vector<int> modes;
  std::vector<double> heads;
  std::vector<double> top_densities;
  std::vector<double> connection_reports;  ///< Empty unless heads are computed from them.
};

}  // namespace fluvia::reservoir
