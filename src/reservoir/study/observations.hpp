#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// A summary vector's value in the deck's units, on a day after the start.
struct Measurement {
  double day;
  double value;
};

/// By the label of the vector.
using ObservedTable = std::map<std::string, std::vector<Measurement>>;

/// Reads a table with a column of days or dates, and one for each summary vector. Throws InputError for a
/// column that is no vector of the model.
ObservedTable read_observations(const std::filesystem::path& path, const Case& model,
                                std::vector<std::string>& notes);

/// Whether a cell holds what spreadsheets, R and pandas write for a missing value.
bool is_gap(std::string_view cell);
/// Whether a number is a mark for one, such as -999.25.
bool is_missing(double value);

}  // namespace fluvia::reservoir
