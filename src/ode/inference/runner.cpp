#include "ode/inference/runner.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/interruption.hpp"
#include "comm/partition.hpp"
#include "ode/output/columns.hpp"
#include "ode/output/diagnosis.hpp"

namespace fluvia::ode {

std::vector<std::string> own_swept_columns(const Case& problem) {
  std::vector<std::string> names = swept_columns(problem.model);
  names.resize(names.size() - problem.inference.unknowns.size() - (problem.model.noise.count > 0 ? 1 : 0));
  return names;
}

Runner::Runner(device::Device& device, const comm::Communicator& ranks, const Case& problem,
               Progress progress)
    : device_(device),
      ranks_(ranks),
      problem_(problem),
      progress_(std::move(progress)),
      own_width_(static_cast<int>(own_swept_columns(problem).size())) {}

void Runner::choose_run(long long run) {
  values_ = problem_.model.sweep.values_of(run);
  integrations_ = 0;
}

const Data& Runner::data() const {
  const std::optional<int> selector = inference().data_selector;
  return inference().data.at(selector ? values_[*selector] : 0);
}

void Runner::with_solver(const std::function<void(BatchSolver&)>& change) {
  bool interrupted = false;
  try {
    if (!solver_) solver_.emplace(device_, problem_);
    change(*solver_);
  } catch (const Interrupted&) {
    interrupted = true;
  }
  if (!ranks_.any(interrupted)) return;
  solver_.reset();
  throw Interrupted();
}

std::vector<double> Runner::swept_at(std::span<const Point> points, long long first_path) const {
  const std::vector<Unknown>& unknowns = inference().unknowns;
  const long long paths = problem_.precision == device::Precision::single ? 1LL << 24 : 1LL << 31;
  std::vector<double> swept;
  for (const double value : swept_values()) swept.insert(swept.end(), points.size(), value);
  for (std::size_t k = 0; k < unknowns.size(); ++k) {
    for (const Point& point : points) swept.push_back(unknowns[k].value(point[k]));
  }
  for (long long k = 0; problem_.model.noise.count > 0 && k < std::ssize(points); ++k)
    swept.push_back(static_cast<double>((first_path + k) % paths));
  return swept;
}

std::vector<double> Runner::evaluate(const std::vector<Point>& points, std::size_t width,
                                     const Reduce& reduce) {
  const long long begin = comm::run_start(std::ssize(points), ranks_.size(), ranks_.rank());
  const long long end = comm::run_start(std::ssize(points), ranks_.size(), ranks_.rank() + 1);
  std::vector<double> mine((end - begin) * width);
  with_solver([&](BatchSolver& solver) {
    constexpr std::size_t chunk_numbers = 10'000'000;
    const long long capacity = problem_.chunk_runs > 0
                                   ? problem_.chunk_runs
                                   : static_cast<long long>(chunk_numbers / solver.widths().total()) + 1;
    for (long long first = begin; first < end; first += capacity) {
      const auto runs = static_cast<int>(std::min(capacity, end - first));
      solver.solve(swept_at(std::span(points).subspan(first, runs), integrations_ + first), runs, chunk_);
      for (int run = 0; run < runs; ++run)
        reduce(chunk_, run, std::span(mine).subspan((first - begin + run) * width, width));
      const auto steps = chunk_.final_column(FinalColumn::steps);
      steps_ += std::reduce(steps.begin(), steps.end());
    }
  });
  integrations_ += std::ssize(points);
  return ranks_.all_gather(std::move(mine));
}

std::string Runner::explain_failure(const Point& point) {
  const std::vector<double> swept = swept_at({&point, 1}, 0);
  with_solver([&](BatchSolver& solver) { solver.solve(swept, 1, chunk_); });
  if (chunk_.status(0) == Status::ok) return {};
  return describe_failure(problem_, swept, chunk_.status(0), chunk_.final(0, FinalColumn::time),
                          chunk_.finals);
}

long long Runner::take_steps() { return static_cast<long long>(ranks_.sum(std::exchange(steps_, 0))); }

}  // namespace fluvia::ode
