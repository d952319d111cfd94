#pragma once

#include "cfd/output/plugin.hpp"
#include "cfd/output/statistics.hpp"

namespace fluvia::cfd {

/// The coefficients of the walls in a stream: lift and drag over time, and Cp, Cf and y+ at the end.
class Walls {
 public:
  struct Load {
    std::string boundary;
    double start;  ///< Of the time that is averaged over.
    Estimate lift;
    Estimate drag;
  };

  explicit Walls(const Scene& scene);

  /// Takes the present force on a boundary.
  void record(int boundary, const Point& force);
  /// Writes the `wall_files`. Without a history, or in a flow that is `steady`, a load is the present one.
  std::vector<Load> write(bool steady);

 private:
  /// Means over successive intervals, which are joined in pairs when they become too many.
  struct History {
    enum Column { end, samples, lift, drag, columns };

    /// The first row holds only the time of the first sample.
    std::vector<double> rows;
    double samples_in_a_row = 1;

    int size() const { return static_cast<int>(rows.size()) / columns; }
    double at(int row, Column column) const { return rows[static_cast<std::size_t>(row) * columns + column]; }
    void add(const std::array<double, columns>& row);
    std::vector<Interval> signal(Column column) const;
  };

  /// Returns the whole force.
  Point write_profile(int boundary, std::optional<run::TableWriter>& table);
  std::array<double, 2> coefficients(const Point& force) const;

  const Scene& scene_;
  const FreeStream& stream_;
  std::map<int, History> histories_;  ///< By boundary.
};

}  // namespace fluvia::cfd
