#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fluvia::ode {

/// A parameter or an initial value that an inference varies. It does so along a coordinate, which is the
/// value or its logarithm.
struct Unknown {
  std::string name;
  std::optional<double> start;
  double min = -HUGE_VAL;
  double max = HUGE_VAL;
  bool logarithmic = false;

  double coordinate(double value) const { return logarithmic ? std::log(value) : value; }
  double value(double coordinate) const {
    if (coordinate <= lowest()) return min;
    if (coordinate >= highest()) return max;
    return logarithmic ? std::exp(coordinate) : coordinate;
  }
  /// The derivative of the value by the coordinate.
  double stretch(double coordinate) const { return logarithmic ? std::exp(coordinate) : 1; }
  double lowest() const { return coordinate(min); }
  double highest() const { return coordinate(max); }
  bool is_bounded() const { return std::isfinite(highest() - lowest()); }
  /// The coordinate at a share of the way between the bounds.
  double at_share(double share) const { return lowest() + share * (highest() - lowest()); }
};

struct Measurement {
  int time;      ///< An index into its data's times.
  int quantity;  ///< An index into the saved names.
  double value;
  double sigma;
};

/// What one run is compared with.
struct Data {
  std::vector<double> times;  ///< They ascend.
  std::vector<Measurement> measurements;
};

/// What `[fit]`, `[abc]` or `[sobol]` asks for. It is done for each run of the sweep.
struct Inference {
  enum class Kind { none, fit, abc, sobol };

  Kind kind = Kind::none;
  std::vector<Unknown> unknowns;
  std::uint64_t seed = 0;

  /// By the value of the swept name number `data_selector`. Without one, all runs have the first.
  std::map<double, Data> data;
  std::optional<int> data_selector;
  int quantities = 0;        ///< The measured ones, which are the first of the saved names.
  bool knows_sigma = false;  ///< If not, every sigma is 1.

  int starts = 1;
  int max_iterations = 0;
  double confidence = 0;
  bool profiles = false;

  int particles = 0;
  int generations = 0;
  double tolerance = 0;
  double least_acceptance = 0;

  long long samples = 0;
};

}  // namespace fluvia::ode
