#pragma once

#include <functional>
#include <map>
#include <memory>

#include "device/open_device.hpp"
#include "reservoir/simulation/simulator.hpp"
#include "reservoir/study/parameter_space.hpp"
#include "reservoir/study/plan.hpp"
#include "run/settings.hpp"

namespace fluvia::reservoir {

/// How closely Newton's method solves each step, unless the settings say otherwise.
enum class Accuracy { usual, smooth, exact };

/// Runs a deck for values of its parameters, and then its adjoint. Copies share the parsed deck, and may run
/// side by side.
class Experiment {
 public:
  Experiment(const Model& model, const Plan& plan, const std::vector<std::string>& allow,
             run::Settings& settings, Accuracy accuracy);

  const ParameterSpace& space() const { return *space_; }
  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::vector<std::string>& notes() const { return notes_; }
  /// Null if the objective is none.
  const Mismatch* mismatch() const { return goal_.mismatch.get(); }
  device::Demand demand() const;
  /// Those of a plain run with these settings.
  const SimulatorOptions& plain_method() const { return plain_method_; }

  /// The same on the deck of a member of an ensemble.
  Experiment for_member(const EnsemblePlan& plan, int member) const;
  /// From now on the objective is the mismatch to these values, and runs end with the last of them.
  void match(std::vector<double> observed);
  /// From now on the gradient is zero by parameters that have a prior.
  void hold_priors() { holds_priors_ = true; }
  /// From now on runs are plain ones, and choose their own steps.
  void run_plainly();

  struct Place {
    device::Device& device;
    run::PhaseTimes& phases;
    comm::Communicator ranks;
    /// It gets the share of the evaluation that is done after each step, and may throw.
    std::function<void(double)> progress = [](double) {};
  };
  /// Unless `gradient` is empty, it is filled.
  double evaluate(const Place& place, std::span<const double> values, std::span<double> gradient);

  const Response& response() const { return response_; }
  /// Those at which the time steps of the first run ended, in seconds.
  std::vector<double>& times() { return times_; }
  /// Over all evaluations.
  const std::map<std::string, long long>& counts() const { return counts_; }

 private:
  std::shared_ptr<const deck::Deck> parsed_;  ///< Null unless files make the members of an ensemble.
  std::shared_ptr<const ParameterSpace> space_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> notes_;
  decltype(Plan::goal) read_goal_;
  Goal goal_;
  SimulatorOptions method_;
  SimulatorOptions plain_method_;
  double linear_reduction_;
  std::size_t memory_budget_;
  double end_ = unlimited;  ///< In seconds.
  bool holds_priors_ = false;
  std::vector<double> times_;
  Response response_;
  std::map<std::string, long long> counts_;
};

}  // namespace fluvia::reservoir
