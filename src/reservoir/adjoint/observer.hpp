#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fluvia/adjoint.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"
#include "reservoir/adjoint/well_adjoint.hpp"
#include "reservoir/simulation/simulator.hpp"

namespace fluvia::reservoir {

/// What is kept of a time step.
struct StepRecord {
  Readings results;                            ///< In the deck's own phases.
  std::shared_ptr<const FieldState> in_force;  ///< In the simulator's. The gauges point into it.
  int period = 0;                              ///< The number of its `Period`.
  std::vector<WellGauge> gauges;
  std::vector<Sums> regions;
  Sums field;
  WellTape tape;
  QuantityUpdate quantities;  ///< Without a field if the step had none.
};

/// The bar of a property of one of the case's cells.
struct Probe {
  int cell;
  SampleProperty::Property property;
  int phase;
  double bar;
};

/// The bars that later steps give the results of a time step.
struct Demands {
  struct OfVector {
    const Summary* summary;
    std::size_t column;
    double bar;
  };
  std::vector<OfVector> vectors;
  Sums field{};
};

/// The bars of what one time step reports.
struct ReportBars {
  WellOutputs wells;
  std::vector<Sums> regions;
  Sums field{};
  std::vector<Probe> probes;
  std::vector<AquiferResult> aquifers;
};

/// Records summary vectors at each time step of a run, and maps at their times, and pulls their bars back to
/// the simulator's own numbers.
class Observer {
 public:
  /// The simulator must not have taken a step.
  Observer(const Case& model, const std::vector<std::string>& labels, Simulator& simulator);

  /// That of the next map, at which a time step must end; infinite if there is none.
  double next_time() const;
  /// Call after each time step.
  void record();
  /// The same, with what only the adjoint needs.
  void record_for_adjoint();

  const Response& response() const { return response_; }
  const std::vector<StepRecord>& steps() const { return steps_; }
  const Sums& field_before(int step) const { return step > 0 ? steps_[step - 1].field : initial_field_; }

  /// What the objective gives the quantities of UDQ at the end of a step.
  QuantityValues quantity_bars(int step, const Curves& slopes) const;
  /// Call for each step, from the last to the first, and then for the start.
  ReportBars pull_back(int step, const Curves& slopes, const Demands& demands);
  ReportBars pull_back_start(const Curves& slopes) const;

 private:
  void record_maps();
  void pull_back_maps(double time, const Curves& slopes, ReportBars& bars) const;
  void pull_back_vector(const Demands::OfVector& demand, StepRecord& step, ReportBars& bars);
  void pull_back_sums(Sums& sums, RegionResult& described, Sums& bars,
                      const std::function<double()>& value) const;
  void pull_back_meter(int well, StepRecord& step, ReportBars& bars) const;
  void pull_back_connections(int well, ReportBars& bars) const;

  const Case& model_;
  Summary summary_;
  std::vector<WatchedMap> maps_;
  Simulator& simulator_;
  Response response_;
  std::vector<StepRecord> steps_;
  Sums initial_field_;
  Sums initial_field_bars_{};
  /// In the shape of the results. Those of totals add up from the last step backwards.
  Readings bars_;
};

}  // namespace fluvia::reservoir
