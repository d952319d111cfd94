#pragma once

#include <map>
#include <vector>

#include "base/calendar.hpp"
#include "formats/eclipse_file.hpp"
#include "reservoir/output/grid_part.hpp"

// What several of ECLIPSE's result files share.

namespace fluvia::reservoir {

std::vector<float> single(const std::vector<double>& values, double unit = 1);

/// The hour, the minute and the microseconds.
std::array<int, 3> clock_time(const Date& date);

/// INTEHEAD with `more` entries, LOGIHEAD and DOUBHEAD; for a local grid, after the arrays that name it.
void write_headers(formats::EclipseFile& file, const Case& model, const GridPart& part, double time,
                   std::map<int, int> more = {});

}  // namespace fluvia::reservoir
