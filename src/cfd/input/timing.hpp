#pragma once

#include <array>
#include <optional>

namespace fluvia::cfd {

/// A steady run takes each element's own step, so its time only counts iterations.
enum class Formulation { explicit_, implicit, steady };
enum class Scheme { euler, tvd_rk3, rk4, rk34, rk45, trapezium, trbdf2, kvaerno43 };
enum class Controller { none, pi, cfl, throughput };

/// A number for each conserved variable.
using ByVariable = std::array<double, 5>;

/// Of `Controller::pi`.
struct StepControl {
  ByVariable absolute_tolerance;
  double relative_tolerance;
  bool uniform_norm;
  double alpha;
  double beta;
  double safety;
  double least_factor;
  double most_factor;
};

/// Of `Controller::throughput`.
struct StepSearch {
  int window = 100;  ///< Steps.
  double growth = 1.2;
};

struct NewtonOptions {
  bool preconditioned = true;
  int krylov_iterations = 100;
  double krylov_reduction = 1e-2;
  int iterations = 10;
  double reduction = 1e-4;
  ByVariable absolute_tolerance{1e-8, 1e-8, 1e-8, 1e-8, 1e-8};
};

struct Timing {
  Formulation formulation = Formulation::explicit_;
  Scheme scheme = Scheme::euler;
  Controller controller = Controller::none;
  double start = 0;
  double end = 0;
  std::optional<double> step;  ///< The first one, under a controller.
  double shortest_step = 0;
  double longest_step = 0;
  std::optional<StepControl> control;
  std::optional<double> cfl;  ///< Without it, `Controller::cfl` stays just within the scheme's stability.
  int cfl_every = 1;          ///< Steps.
  StepSearch search;
  NewtonOptions newton;
  int retries = 0;                         ///< How often the run may go back after a NaN.
  std::optional<double> steady_tolerance;  ///< The run ends once its residual has fallen by this factor.

  bool implicit() const { return formulation != Formulation::explicit_; }
};

}  // namespace fluvia::cfd
