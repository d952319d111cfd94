#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "ode/scheme/batch_solver.hpp"

namespace fluvia::ode {

/// A coordinate for each unknown of an inference.
using Point = std::vector<double>;

/// Integrates one run of the sweep at many points. The ranks share the points, and each gets all the results,
/// so that all take the same course through an inference.
class Runner {
 public:
  /// Turns the results of run `run` of a chunk into a few numbers.
  using Reduce = std::function<void(const Chunk& chunk, int run, std::span<double> out)>;
  /// Tells the user how far the present run's inference has come, as a share and in words.
  using Progress = std::function<void(double share, const std::string& text)>;

  Runner(device::Device& device, const comm::Communicator& ranks, const Case& problem, Progress progress);

  const Case& problem() const { return problem_; }
  const Inference& inference() const { return problem_.inference; }
  void show_progress(double share, const std::string& text) const { progress_(share, text); }

  void choose_run(long long run);
  /// Of the chosen run.
  const Data& data() const;
  std::span<const double> swept_values() const { return std::span(values_).first(own_width_); }

  /// Runs `change` on the solver, which is compiled at the first call.
  void with_solver(const std::function<void(BatchSolver&)>& change);
  /// Returns `width` numbers for each point. Throws Interrupted on all ranks if a signal stops one.
  std::vector<double> evaluate(const std::vector<Point>& points, std::size_t width, const Reduce& reduce);
  /// Why the integration fails at a point; empty if it does not.
  std::string explain_failure(const Point& point);

  /// The accepted steps since the last call.
  long long take_steps();
  long long integrations() const { return integrations_; }

 private:
  std::vector<double> swept_at(std::span<const Point> points, long long first_path) const;

  device::Device& device_;
  const comm::Communicator& ranks_;
  const Case& problem_;
  Progress progress_;
  int own_width_;               ///< The swept names that are neither unknowns nor the path.
  std::vector<double> values_;  ///< Of all swept names, in the chosen run.
  std::optional<BatchSolver> solver_;
  Chunk chunk_;
  double steps_ = 0;
  long long integrations_ = 0;  ///< For the chosen run.
};

/// The names of `Runner::swept_values` in results.
std::vector<std::string> own_swept_columns(const Case& problem);

}  // namespace fluvia::ode
