#include "ode/scheme/batch_solver.hpp"

#include <algorithm>

#include "device/module.hpp"
#include "ode/kernels/integrate.hpp"
#include "ode/scheme/spec.hpp"

namespace fluvia::ode {
namespace {

std::vector<double> all_pieces(const Model& model) {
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
      chunk_{RunWidths(problem)},
      swept_(device, problem.precision, capacity * chunk_.widths.swept),
      pieces_(device, problem.precision, all_pieces(problem.model)),
      atol_(device, problem.precision, problem.stepping.atol),
      save_times_(device, problem.precision, problem.outputs.save_times),
      finals_(device, problem.precision, capacity * chunk_.widths.finals),
      series_(device, problem.precision, capacity * chunk_.widths.series),
      summaries_(device, problem.precision, capacity * chunk_.widths.summaries),
      rows_(device, capacity),
      first_pass_(std::make_unique<Pass>(device, problem, *problem.stepping.method,
                                         problem.stepping.stiff_method != nullptr)) {
  device.compile_modules();
}

BatchSolver::~BatchSolver() = default;

Chunk& BatchSolver::solve(long long first_run, int runs) {
  const RunWidths& widths = chunk_.widths;
  chunk_.first_run = first_run;
  chunk_.runs = runs;
  chunk_.swept.resize(runs * widths.swept);
  for (int run = 0; run < runs; ++run) {
    problem_.model.sweep.values_of(first_run + run, std::span(chunk_.swept).subspan(run * widths.swept));
  }
  swept_.upload(chunk_.swept);
  launch(*first_pass_, runs, {});
  download(finals_, chunk_.finals, runs * widths.finals);

  const Method* stiff_method = problem_.stepping.stiff_method;
  std::vector<int> given_up;
  for (int run = 0; stiff_method != nullptr && run < runs; ++run) {
    if (chunk_.status(run) != Status::ok) given_up.push_back(run);
  }
  chunk_.stiff_runs = static_cast<int>(given_up.size());
  if (!given_up.empty()) {
    if (!stiff_pass_) stiff_pass_ = std::make_unique<Pass>(device_, problem_, *stiff_method, false);
    rows_.upload(given_up);
    launch(*stiff_pass_, chunk_.stiff_runs, rows_);
    finals_.download(chunk_.finals);
  }
  download(series_, chunk_.series, runs * widths.series);
  download(summaries_, chunk_.summaries, runs * widths.summaries);
  return chunk_;
}

void BatchSolver::launch(const Pass& pass, int runs, View<const int> rows) {
  constexpr int whole_packs = 32;
  const device::Traits& traits = device_.traits();
  const int busy_lanes = traits.massively_parallel ? 1 << 18 : 4 * whole_packs * traits.threads;
  const int runs_per_lane = std::clamp(runs / busy_lanes, 1, 64);
  const int lanes = (runs + runs_per_lane * whole_packs - 1) / (runs_per_lane * whole_packs) * whole_packs;
  const Stepping& stepping = problem_.stepping;
  const Summaries& summaries = problem_.outputs.summaries;
  pass.integrate(lanes, {{.runs = runs,
                          .runs_per_lane = runs_per_lane,
                          .rows = rows,
                          .swept = swept_,
                          .pieces = pieces_,
                          .start = problem_.start,
                          .end = problem_.end,
                          .rtol = stepping.rtol,
                          .atol = atol_,
                          .first_step = stepping.first_step,
                          .min_step = stepping.min_step,
                          .max_step = stepping.max_step,
                          .max_steps = stepping.max_steps,
                          .save_times = save_times_,
                          .summary_start = summaries.start,
                          .summary_interval = summaries.interval,
                          .noise = std::ranges::min(stepping.atol),
                          .summary_samples = summaries.samples,
                          .window_samples = summaries.window_samples,
                          .windows = summaries.windows(),
                          .finals = finals_,
                          .series = series_,
                          .summaries = summaries_}});
}

}  // namespace fluvia::ode
