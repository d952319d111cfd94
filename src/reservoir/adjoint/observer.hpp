#pragma once

#include <string>
#include <vector>

#include "fluvia/adjoint.hpp"
#include "reservoir/adjoint/kernels/cell_bars.hpp"
#include "reservoir/adjoint/kernels/well_bars.hpp"
#include "reservoir/simulation/simulator.hpp"
#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {

/// What is kept of a time step.
struct StepRecord {
  Readings results;                            ///< In the deck's own phases.
  std::shared_ptr<const FieldState> in_force;  ///< In the simulator's. The gauges point into it.
  std::vector<WellGauge> gauges;
  std::vector<Sums> regions;
  Sums field;
};

/// The bars of what one time step reports.
struct ReportBars {
  std::vector<WellOutputBars> wells;
  std::vector<ConnectionOutputBars> connections;  ///< Empty for zeros.
  std::vector<Sums> regions;
  Sums field{};
  std::vector<Probe> probes;
};

/// Records summary vectors at each time step of a run, and pulls their bars back to the simulator's own
/// numbers.
class Observer {
 public:
  Observer(const Case& model, const std::vector<std::string>& labels, Simulator& simulator);

  /// Call after each time step.
  void record();
  const Response& response() const { return response_; }
  const std::vector<StepRecord>& steps() const { return steps_; }
  const Sums& field_before(int step) const { return step > 0 ? steps_[step - 1].field : initial_field_; }

  /// Call for each step, from the last to the first.
  ReportBars pull_back(int step, const Curves& slopes);
  const Sums& initial_field_bars() const { return initial_field_bars_; }

 private:
  void pull_back_vector(std::size_t column, double bar, StepRecord& step, ReportBars& bars);
  void pull_back_sums(Sums& sums, RegionResult& described, Sums& bars,
                      const std::function<double()>& value) const;
  void pull_back_meter(int well, StepRecord& step, ReportBars& bars) const;
  void pull_back_connections(int well, ReportBars& bars) const;

  const Case& model_;
  Summary summary_;
  Simulator& simulator_;
  Response response_;
  std::vector<StepRecord> steps_;
  Sums initial_field_;
  Sums initial_field_bars_{};
  /// In the shape of the results. Those of totals add up from the last step backwards.
  Readings bars_;
};

}  // namespace fluvia::reservoir
