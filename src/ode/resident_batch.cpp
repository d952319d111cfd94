#include "ode/resident_batch.hpp"

#include "device/open_device.hpp"
#include "ode/input/read_case.hpp"
#include "ode/output/recorder.hpp"
#include "run/precision.hpp"

namespace fluvia::ode {

ResidentBatch::ResidentBatch(const CaseKeys& keys, RunOptions options)
    : options_(std::move(options)),
      problem_(read_case(keys, {}, run::precision_of(options_))),
      datasets_(datasets_of(problem_)) {}

const Chunk& ResidentBatch::solve(std::span<const double> swept) {
  Sweep& sweep = problem_.model.sweep;
  const auto runs = static_cast<int>(sweep.runs());
  if (std::ssize(swept) != sweep.runs() * sweep.width())
    throw InputError("give a value of each swept name for each run");
  sweep = sweep.with_rows({swept.begin(), swept.end()});
  if (!solver_) {
    device_ = device::open_device(options_.device, options_.threads,
                                  {.bytes = runs * RunWidths(problem_).total() * sizeof(double),
                                   .items = static_cast<std::size_t>(runs),
                                   .double_precision = problem_.precision == device::Precision::double_});
    solver_.emplace(*device_, problem_, runs);
  }
  solver_->solve(0, runs, chunk_);
  Tally tally;
  tally.add(chunk_);
  if (tally.failed_runs == runs) throw Error(tally.describe_failures(problem_));
  notes_ = problem_.notes;
  if (tally.failed_runs > 0) notes_.push_back(tally.describe_failures(problem_));
  return chunk_;
}

}  // namespace fluvia::ode
