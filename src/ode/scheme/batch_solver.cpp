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
    for (const auto& [key, first_piece] : driver.variants) {
      const Piece row = {key, static_cast<double>(first_piece)};
      values.insert(values.end(), row.begin(), row.end());
    }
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
  device::Buffer<int> instructions;
  device::RealBuffer numbers;

  Pass(device::Device& device, const Case& problem, const Method& method, bool hands_over, Tape tape = {})
      : module(device, "ode_" + method.name, {"ode/kernels/integrate.hpp"},
               write_spec(problem, method, hands_over, tape)),
        instructions(device, tape.instructions),
        numbers(device, problem.precision, tape.numbers) {}
};

BatchSolver::BatchSolver(device::Device& device, const Case& problem, int capacity)
    : BatchSolver(device, problem,
                  std::make_unique<DeviceSweep>(device, problem.model.sweep, problem.precision, capacity)) {
  make_room(capacity);
}

BatchSolver::BatchSolver(device::Device& device, const Case& problem)
    : BatchSolver(device, problem, nullptr) {}

BatchSolver::BatchSolver(device::Device& device, const Case& problem, std::unique_ptr<DeviceSweep> sweep)
    : device_(device),
      problem_(problem),
      widths_(problem),
      sweep_(std::move(sweep)),
      pieces_(device, problem.precision, all_pieces(problem.model)),
      atol_(device, problem.precision, problem.stepping.atol),
      least_atol_(device, problem.precision, problem.stepping.least_atol),
      save_times_(device, problem.precision, problem.outputs.save_times),
      finals_(device, problem.precision, 0),
      series_(device, problem.precision, 0),
      summaries_(device, problem.precision, 0),
      cancelled_(device, std::vector{0}),
      first_pass_(std::make_unique<Pass>(device, problem, *problem.stepping.method,
                                         problem.stepping.stiff_method != nullptr)) {
  device.compile_modules();
}

BatchSolver::~BatchSolver() = default;

void BatchSolver::make_room(int runs) {
  const auto grow = [&](device::RealBuffer& buffer, std::size_t width) {
    if (static_cast<std::size_t>(buffer.size()) < runs * width)
      buffer = {device_, problem_.precision, runs * width};
  };
  if (!sweep_) grow(given_, widths_.swept);
  grow(finals_, widths_.finals);
  grow(series_, widths_.series);
  grow(summaries_, widths_.summaries);
  if (rows_.size() < runs) rows_ = device::Buffer<int>(device_, runs);
}

void BatchSolver::set_save_times(const std::vector<double>& times) {
  save_times_ = {device_, problem_.precision, times};
  widths_.series = RunWidths::series_width(problem_, times.size());
}

void BatchSolver::set_measurements(const std::vector<double>& measurements) {
  measurements_ = {device_, problem_.precision, measurements};
}

void BatchSolver::solve(long long first_run, int runs, Chunk& chunk) {
  integrate(sweep_->make(first_run, runs), runs, chunk);
  chunk.first_run = first_run;
  fetch_samples(chunk);
}

void BatchSolver::solve(std::span<const double> swept, int runs, Chunk& chunk) {
  make_room(runs);
  given_.upload(swept);
  integrate(given_, runs, chunk);
  fetch_samples(chunk);
}

void BatchSolver::fetch_samples(Chunk& chunk) const {
  download(series_, chunk.series, chunk.runs * widths_.series);
  download(summaries_, chunk.summaries, chunk.runs * widths_.summaries);
}

void BatchSolver::integrate(RealView swept, int runs, Chunk& chunk) {
  make_room(runs);
  chunk.widths = widths_;
  chunk.first_run = 0;
  chunk.runs = runs;
  launch(*first_pass_, chunk, swept, {});
  download(finals_, chunk.finals, runs * widths_.finals);

  const Method* stiff_method = problem_.stepping.stiff_method;
  std::vector<int> given_up;
  for (int run = 0; stiff_method != nullptr && run < runs; ++run) {
    if (chunk.status(run) != Status::ok && chunk.status(run) != Status::not_steady) given_up.push_back(run);
  }
  chunk.stiff_runs = static_cast<int>(given_up.size());
  if (given_up.empty()) return;
  if (!stiff_pass_) {
    stiff_pass_ = std::make_unique<Pass>(device_, problem_, *stiff_method, false);
    device_.compile_modules();
  }
  rows_.upload(given_up);
  launch(*stiff_pass_, chunk, swept, rows_.view().slice(0, chunk.stiff_runs));
  finals_.download(chunk.finals);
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
                    .tape = pass.instructions,
                    .tape_numbers = pass.numbers,
                    .seed = problem_.model.noise.seed,
                    .start = problem_.start,
                    .end = problem_.end,
                    .rtol = stepping.rtol,
                    .atol = atol_,
                    .least_atol = least_atol_,
                    .first_step = stepping.first_step,
                    .min_step = stepping.min_step,
                    .max_step = stepping.max_step,
                    .max_steps = stepping.max_steps,
                    .cycle_tolerance = stepping.cycle_tolerance,
                    .max_cycles = stepping.max_cycles,
                    .save_times = save_times_,
                    .measurements = measurements_,
                    .largest_sum = largest_sum_,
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
