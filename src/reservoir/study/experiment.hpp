#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "device/open_device.hpp"
#include "reservoir/simulation/simulator.hpp"
#include "reservoir/study/parameter_space.hpp"
#include "reservoir/study/plan.hpp"
#include "run/settings.hpp"

namespace fluvia::reservoir {

/// How closely Newton's method solves each step, unless the settings say otherwise.
enum class Accuracy { usual, smooth, exact };

/// Runs a deck for values of its parameters, and then its adjoint.
class Experiment {
 public:
  Experiment(const Model& model, const Plan& plan, const std::vector<std::string>& allow,
             run::Settings& settings, Accuracy accuracy);

  const ParameterSpace& space() const { return space_; }
  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::vector<std::string>& notes() const { return notes_; }
  device::Demand demand() const;

  struct Place {
    device::Device& device;
    run::PhaseTimes& phases;
    std::filesystem::path scratch;  ///< For the states beyond the budget.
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
  SimulatorOptions method_for(const Variant& variant) const;

  ParameterSpace space_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> notes_;
  Objective objective_;
  SimulatorOptions method_;
  double linear_reduction_;
  std::size_t memory_budget_;
  std::vector<double> times_;
  Response response_;
  std::map<std::string, long long> counts_;
};

}  // namespace fluvia::reservoir
