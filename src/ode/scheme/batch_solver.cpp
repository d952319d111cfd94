#include "ode/scheme/batch_solver.hpp"

#include <algorithm>
#include <atomic>

#include "device/module.hpp"
#include "ode/kernels/integrate.hpp"
#include "ode/scheme/spec.hpp"

namespace fluvia::ode {
namespace {

std::vector<double> all_pieces(const Dynamics& model) {
  std::vector<double> values;
  for (const Driver& driver : model.drivers) {
    for (const Piece& piece : driver.pieces) values.insert(values.end(), piece.begin(), piece.end());
  }
  return values;
}

void download(const device::RealBuffer& from, std::vector<double>& to, std::size_t count) {
  to.resize(count);
  from.download(to);
}

}  // namespace

struct BatchSolver::Pass {
  device::Module module;
  device::Kernel<Integrate> integrate{module};

  Pass(device::Device& device, const Case& problem, const Method& method, bool hands_over)
      : module(device, "ode_" + method.name, {"ode/kernels/integrate.hpp"},
               write_spec(problem, method, hands_over)) {}
};

BatchSolver::BatchSolver(device::Device& device, const Case& problem, int capacity)
    : device_(device),
      problem_(problem),
      widths_(problem),
      sweep_(device, problem.model.sweep, problem.precision, capacity),
      pieces_(device, problem.precision, all_pieces(problem.model)),
      atol_(device, problem.precision, problem.stepping.atol),
      least_atol_(device, problem.precision, problem.stepping.least_atol),
      save_times_(device, problem.precision, problem.outputs.save_times),
      finals_(device, problem.precision, capacity * widths_.finals),
      series_(device, problem.precision, capacity * widths_.series),
      summaries_(device, problem.precision, capacity * widths_.summaries),
      rows_(device, capacity),
      cancelled_(device, std::vector{0}),
      first_pass_(std::make_unique<Pass>(device, problem, *problem.stepping.method,
                                         problem.stepping.stiff_method != nullptr)) {
  device.compile_modules();
}

BatchSolver::~BatchSolver() = default;

void BatchSolver::solve(long long first_run, int runs, Chunk& chunk) {
  chunk.widths = widths_;
  chunk.first_run = first_run;
  chunk.runs = runs;
  const RealView swept = sweep_.make(first_run, runs);
  launch(*first_pass_, chunk, swept, {});
  download(finals_, chunk.finals, runs * widths_.finals);

  const Method* stiff_method = problem_.stepping.stiff_method;
  std::vector<int> given_up;
  for (int run = 0; stiff_method != nullptr && run < runs; ++run) {
    if (chunk.status(run) != Status::ok) given_up.push_back(run);
  }
  chunk.stiff_runs = static_cast<int>(given_up.size());
  if (!given_up.empty()) {
    if (!stiff_pass_) {
      stiff_pass_ = std::make_unique<Pass>(device_, problem_, *stiff_method, false);
      device_.compile_modules();
    }
    rows_.upload(given_up);
    launch(*stiff_pass_, chunk, swept, rows_.view().slice(0, chunk.stiff_runs));
    finals_.download(chunk.finals);
  }
  download(series_, chunk.series, runs * widths_.series);
  download(summaries_, chunk.summaries, runs * widths_.summaries);
}

void BatchSolver::launch(const Pass& pass, const Chunk& chunk, RealView swept, View<const int> rows) {
  const int runs = rows.size > 0 ? rows.size : chunk.runs;
  constexpr int whole_packs = 32;
  const device::Traits& traits = device_.traits();
  const int busy_lanes = traits.massively_parallel ? 1 << 18 : 4 * whole_packs * traits.threads;
  const int runs_per_lane = std::clamp(runs / busy_lanes, 1, 64);
  const int lanes = (runs + runs_per_lane * whole_packs - 1) / (runs_per_lane * whole_packs) * whole_packs;
  const Stepping& stepping = problem_.stepping;
  const Summaries& summaries = problem_.outputs.summaries;
  const Batch batch{.chunk_runs = chunk.runs,
                    .runs = runs,
                    .runs_per_lane = runs_per_lane,
                    .rows = rows,
                    .swept = swept,
                    .pieces = pieces_,
                    .start = problem_.start,
                    .end = problem_.end,
                    .rtol = stepping.rtol,
                    .atol = atol_,
                    .least_atol = least_atol_,
                    .first_step = stepping.first_step,
                    .min_step = stepping.min_step,
                    .max_step = stepping.max_step,
                    .max_steps = stepping.max_steps,
                    .save_times = save_times_,
                    .summary_start = summaries.start,
                    .summary_interval = summaries.interval,
                    .summary_samples = summaries.samples,
                    .window_samples = summaries.window_samples,
                    .windows = summaries.windows(),
                    .finals = finals_,
                    .series = series_,
                    .summaries = summaries_};
  if (!traits.host_memory) return pass.integrate(lanes, {.batch = batch});
  // One run may take hours.
  side_thread_.run([&] { pass.integrate(lanes, {.batch = batch, .cancelled = cancelled_}); },
                   [&] { std::atomic_ref(cancelled_.view()[0]).store(1); });
}

}  // namespace fluvia::ode
