#include "reservoir/simulation/deck_run.hpp"

#include <fmt/core.h>
#include <cmath>
#include <cstring>

#include "base/calendar.hpp"
#include "base/release.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/simulation/brine_as_oil.hpp"
#include "reservoir/simulation/job.hpp"
#include "reservoir/simulation/settings.hpp"
#include "reservoir/state/demand.hpp"
#include "reservoir/summary/summary.hpp"
#include "run/session.hpp"

namespace fluvia::reservoir {
namespace {

std::string describe(const Case& model) {
  std::vector<std::string> phases;
  for (int phase = 0; phase < phase_count; ++phase) {
    if (model.phases[phase]) phases.push_back(phase_names[phase]);
  }
  const auto& [nx, ny, nz] = model.grid.dimensions;
  return fmt::format("{}{} active cells of {} x {} x {}; {}; {} wells; {} report steps over {:.6g} days",
                     model.title.empty() ? "" : model.title + "\n", model.grid.cell_count(), nx, ny, nz,
                     join(phases, ", "), model.schedule.well_names.size(), model.schedule.step_count(),
                     model.schedule.end() / 86400);
}

std::string date_of(const Case& model, double time) {
  return Date().after(static_cast<double>(model.start) + time).text();
}

void record_figures(run::Session& session, Simulator& simulator, const Case& model) {
  for (int axis = 0; axis < 3; ++axis)
    session.set_count(fmt::format("cells_{}", "ijk"[axis]), model.grid.dimensions[axis]);
  session.set_count("newton_iterations", simulator.newton().iterations());
  session.set_count("linear_iterations", simulator.newton().linear_iterations());
  session.set_count("multigrid_setups", simulator.newton().multigrid_setups());
  session.set_count("step_cuts", simulator.step_cuts());
  session.set_count("steps_retaken", simulator.steps_retaken());
  session.set_figure("estimated_step_error_of_totals", simulator.time_errors().totals);
  session.set_figure("estimated_step_error_of_rates", simulator.time_errors().rates);
  std::vector<std::string> names;
  for (int phase = 0; phase < phase_count; ++phase) {
    if (model.phases[phase] && (phase == water || !model.composition)) names.push_back(phase_names[phase]);
  }
  if (model.composition)
    names.insert(names.end(), model.composition->names.begin(), model.composition->names.end());
  for (const Module& module : model.modules) names.push_back(module.name);
  if (model.thermal) names.emplace_back("energy");
  const std::vector<double> errors = simulator.balance_errors();
  for (std::size_t c = 0; c < errors.size(); ++c) {
    session.set_figure(names[c] + "_balance_error", errors[c]);
    if (std::abs(errors[c]) <= NewtonOptions().flow_tolerance) continue;
    session.note(fmt::format(
        "{} is out of balance by {:.2g}% of what has entered and left; lower newton.balance_tolerance",
        names[c], 100 * std::abs(errors[c])));
  }
}

/// Frees what only the set-up and the files of the grid need. The root keeps the rest for its output.
void release_static_arrays(Case& model) {
  Grid& grid = model.grid;
  release(grid.faces, grid.face_geometry, grid.top, grid.bottom, model.reporting.rock);
}

}  // namespace

DeckRun::DeckRun(run::Session& session, const std::filesystem::path& deck,
                 const std::vector<Property>& properties)
    : session_(session) {
  if (session.precision() != device::Precision::double_)
    throw InputError("--precision: the reservoir solver works in double precision");
  SimulatorOptions method = simulator_options(session.settings());
  method.properties = properties;
  WriterOptions output = writer_options(session.settings());
  const bool print_graph = session.settings().flag("properties.print", false);
  {
    const auto timer = session.phases()("input");
    ReadOptions reading = read_options(session.settings(), session.options().allow);
    reading.foresee_cells = [&](std::size_t cells) { session.require_room(least_demand(cells)); };
    reading.checksums = true;
    loaded_ = read_case(deck, reading);
  }
  session.print(describe(model()));
  for (const std::string& note : loaded_.notes) session.note(note);
  swapped_ = with_brine_as_oil(model());
  const Case& solved = swapped_ ? *swapped_ : model();
  const PropertyGraph graph(solved, properties);
  if (print_graph) session.print(graph.describe());
  session.allow_ranks();
  output.name = deck.stem().string();
  run::Job job = job_of(loaded_, properties);
  job.demand = demand_of(solved);
  job.results = result_names(output);
  if (!session.ranks().root()) job.past = {};  // The others free the grid that it needs.
  if (!session.start(job)) return;

  const auto timer = session.phases()("setup");
  simulator_ = std::make_unique<Simulator>(session.device(), solved, method, session.state(),
                                           session.phases(), session.ranks());
  if (!session.ranks().root()) {
    release_cell_arrays(loaded_.model);
    if (swapped_) release_cell_arrays(*swapped_);
  }
  // On a CPU the kernels need every thread, and the memory that waiting frames would hold.
  output.overlap = session.has_spare_thread() && session.device().traits().massively_parallel;
  open_output(output);
  if (swapped_) release_static_arrays(*swapped_);
  const auto release_model = [this] { release_static_arrays(loaded_.model); };
  if (writer_) {
    writer_->after_grid_files(release_model);
  } else {
    release_model();
  }
}

DeckRun::~DeckRun() = default;

void DeckRun::open_output(const WriterOptions& output) {
  run::StateSet& state = session_.state();
  state.add_later("events", events_, {});
  state.add_later("restart_frames", progress_.restart_frames, -1);
  state.add_later("vtk_frames", progress_.vtk_frames, -1);
  state.add_later("last_framed_step", progress_.last_framed_step, -1);
  std::optional<int> resumed_reports;
  const bool resumed = session_.resume();
  if (resumed) {
    for (std::size_t at = 0; at < events_.size(); at += std::strlen(&events_[at]) + 1)
      session_.note(&events_[at]);
    simulator_->take_up_state();
    resumed_reports = simulator_->results().step;
  }
  const auto timer = session_.phases()("output");
  session_.ranks().on_root([&] {
    writer_ = std::make_unique<Writer>(model(), session_.folder(), output, progress_, resumed_reports);
    for (const std::string& note : writer_->notes()) session_.note(note);
    for (const auto& [name, unit] : field_units(model())) session_.set_unit(name, unit);
    for (const SummaryVector& vector : summary().vectors())
      session_.set_unit(vector.mnemonic, vector.unit.name);
    session_.set_unit("TIME", "DAYS");
  });
  with_potentials_ = session_.ranks().any(writer_ && writer_->needs_potentials());
  if (!resumed) write(&Writer::write);
  first_step_ = session_.steps();
  stopping_ = should_stop();
  if (session_.ranks().any(writer_ && writer_->has_new_columns()) && !simulator_->finished()) {
    settle_output();
    session_.checkpoint();
  }
}

bool DeckRun::over() const { return !simulator_ || stopping_ || simulator_->finished(); }

bool DeckRun::at_report_time() const { return simulator_->at_report_time(); }

double DeckRun::time() const { return simulator_->time(); }

bool DeckRun::should_stop() {
  return !simulator_->finished() && session_.should_stop(time() / model().scales.time);
}

void DeckRun::step(double latest) {
  const double until = session_.options().until.value_or(unlimited) * model().scales.time;
  try {
    const auto timer = session_.phases()("other");
    simulator_->step(std::min(latest, until), with_potentials_);
  } catch (const Error&) {
    record_figures(session_, *simulator_, model());
    throw;
  }
  const auto timer = session_.phases()("output");
  for (const std::string& event : simulator_->take_events()) {
    const std::string line = date_of(model(), time()) + ": " + event;
    session_.note(line);
    events_.insert(events_.end(), line.c_str(), line.c_str() + line.size() + 1);
  }
  session_.count_step(time() / model().schedule.end(), [&] { return date_of(model(), time()); });
  stopping_ = should_stop();
  if (at_report_time()) write(&Writer::write);
  if (stopping_ || !session_.checkpoint_due()) return;
  settle_output();
  session_.checkpoint();
}

Readings DeckRun::results() {
  Readings results = simulator_->results();
  if (swapped_) restore_water(results);
  results.wall_seconds = session_.wall_seconds();
  return results;
}

void DeckRun::write(void (Writer::*how)(const Readings&)) {
  const Readings now = results();
  simulator_->serve([&] { (*writer_.*how)(now); });
}

void DeckRun::settle_output() {
  if (writer_) writer_->settle();
}

void DeckRun::close() {
  if (!simulator_) return;
  const auto timer = session_.phases()("output");
  settle_output();
  if (simulator_->finished()) {
    session_.checkpoint_at_end(time() / model().scales.time);
  } else {
    session_.stop();
  }
  // A run that goes on drops this row and frame, so they come after the checkpoint. A checkpoint has no
  // rates, so a new row needs a step.
  if (at_report_time() || session_.steps() > first_step_) write(&Writer::write_last);
  settle_output();
  record_figures(session_, *simulator_, model());
}

void DeckRun::change_well(const WellChange& change) {
  if (swapped_) {
    const FieldState field = with_water_restored(simulator_->upcoming());
    simulator_->apply(with_brine_as_oil(commands_for(change, model(), field)));
  } else {
    simulator_->apply(commands_for(change, model(), simulator_->upcoming()));
  }
  session_.depart_from_input();
}

}  // namespace fluvia::reservoir
