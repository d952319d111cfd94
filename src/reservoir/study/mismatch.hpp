#pragma once

#include <span>
#include <string>
#include <vector>

#include "fluvia/adjoint.hpp"
#include "fluvia/error.hpp"

namespace fluvia::reservoir {

/// Measurements of one summary vector on some days, or of one map in some cells.
struct Series {
  std::string label;
  std::string baseline;      ///< A map that is subtracted, or empty.
  std::vector<double> days;  ///< One for each value, but for a map, which has one in all.
  std::vector<int> cells;
  std::vector<double> values;
  double error = 1;
};

/// The sum of the squares of the differences from measurements, each over its error. Curves are linear
/// between time steps.
class Mismatch {
 public:
  explicit Mismatch(std::vector<Series> all) : all_(std::move(all)) {}

  const std::vector<Series>& series() const { return all_; }

  // These three list one series after another.
  std::vector<double> observed() const;
  std::vector<double> errors() const;
  std::vector<double> predict(const Response& response) const;

  double last_day() const;
  /// The mismatch to these values, in place of those observed. This must outlive the result.
  Objective to(std::vector<double> values) const;
  /// The mean of the squares, which is near 1 where the match has reached the noise.
  double mean_square(const Response& response) const;

 private:
  std::vector<Series> all_;
};

}  // namespace fluvia::reservoir
