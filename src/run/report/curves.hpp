#pragma once

#include <string>
#include <vector>

#include "run/report/content.hpp"
#include "run/report/table.hpp"

// What the charts of all solvers are made with.

namespace fluvia::run::report {

/// How much of a table is read.
inline constexpr long long table_bytes = 30'000'000;

bool is_zero(const Curve& curve);

/// Adds a curve to the chart of that section and title, which it starts if need be.
void add(std::vector<Chart>& charts, Chart like, Curve curve);

/// A column against the time, with a curve for each key.
std::vector<Curve> by_key(const Table& table, int time, int column);

/// In the order of their first curves.
std::vector<std::string> families_of(const Chart& chart);

}  // namespace fluvia::run::report
