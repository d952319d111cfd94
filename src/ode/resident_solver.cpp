#include "ode/resident_solver.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/interruption.hpp"
#include "device/open_device.hpp"
#include "ode/input/read_case.hpp"
#include "run/precision.hpp"

namespace fluvia::ode {

ResidentSolver::ResidentSolver(const CaseKeys& keys, const RunOptions& options)
    : problem_(read_case(keys, {}, run::precision_of(options))),
      device_(device::open_device(options.device, options.threads,
                                  {.bytes = RunWidths(problem_).total() * sizeof(double),
                                   .items = 1,
                                   .double_precision = problem_.precision == device::Precision::double_})),
      module_(*device_, "ode_exchange", {"ode/kernels/exchange.hpp"},
              fmt::format("struct Spec {{ using Scalar = {}; }};", scalar_name(problem_.precision))),
      solver_(std::make_unique<BatchSolver>(*device_, problem_)) {}

device::RealBuffer ResidentSolver::solve(RealView rows, int runs) {
  const RunWidths widths(problem_);
  if (static_cast<std::size_t>(rows.size) != runs * widths.swept)
    throw InputError("give a value of each swept name for each run");
  if (runs * widths.total() > static_cast<std::size_t>(std::numeric_limits<int>::max()))
    throw InputError("one call can give 2^31 numbers at most; split the runs");
  if (!solver_) solver_ = std::make_unique<BatchSolver>(*device_, problem_);
  const device::RealBuffer columns(*device_, problem_.precision, runs * widths.swept);
  device::RealBuffer series(*device_, problem_.precision, runs * widths.series);
  take_rows_(runs, {.rows = rows, .columns = columns, .runs = runs, .names = problem_.model.sweep.width()});
  try {
    solver_->integrate(columns, runs, chunk_);
  } catch (const Interrupted&) {
    solver_.reset();
    throw;
  }
  give_series_(series.size(), {.finals = solver_->finals(),
                               .series = solver_->series(),
                               .out = series,
                               .runs = runs,
                               .times = static_cast<int>(problem_.outputs.save_times.size()),
                               .saved = static_cast<int>(problem_.outputs.saved.size())});
  device_->synchronize();
  return series;
}

std::vector<double> ResidentSolver::solve(std::span<const double> rows, int runs) {
  device::RealBuffer given(*device_, problem_.precision, rows.size());
  given.upload(rows);
  return solve(given, runs).download();
}

}  // namespace fluvia::ode
