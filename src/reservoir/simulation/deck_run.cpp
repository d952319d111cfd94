#include "reservoir/simulation/deck_run.hpp"

#include <fmt/core.h>
#include <cmath>
#include <cstring>

#include "base/calendar.hpp"
#include "base/files.hpp"
#include "base/release.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "reservoir/deck/model_keywords.hpp"
#include "reservoir/deck/schedule/late_commands.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/output/keeper.hpp"
#include "reservoir/output/print_file.hpp"
#include "reservoir/output/report_tables.hpp"
#include "reservoir/output/requested_fields.hpp"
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
                     (model.schedule.end() - model.schedule.begin) / 86400);
}

std::string date_of(const Case& model, double time) {
  return Date().after(static_cast<double>(model.start) + time).text();
}

void record_figures(run::Session& session, Simulator& simulator, const Case& model) {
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
    if (!model.modules.empty() && model.modules.back().wear && names[c] == model.modules.back().name)
      continue;
    session.set_figure(names[c] + "_balance_error", errors[c]);
    if (std::abs(errors[c]) <= NewtonOptions().flow_tolerance) continue;
    session.note(fmt::format(
        "{} is out of balance by {:.2g}% of what has entered and left; lower newton.balance_tolerance",
        names[c], 100 * std::abs(errors[c])));
  }
}

/// Since the start of the run.
StepEffort effort_so_far(Simulator& simulator) {
  return {.end = simulator.time(),
          .newton_iterations = simulator.newton().iterations(),
          .linear_iterations = simulator.newton().linear_iterations(),
          .cuts = simulator.step_cuts()};
}

StepEffort effort_between(const StepEffort& before, const StepEffort& after) {
  return {.end = after.end,
          .length = after.end - before.end,
          .newton_iterations = after.newton_iterations - before.newton_iterations,
          .linear_iterations = after.linear_iterations - before.linear_iterations,
          .cuts = after.cuts - before.cuts};
}

/// Frees what only the set-up and the files of the grid need. The root keeps the rest for its output.
void release_static_arrays(Case& model) {
  Grid& grid = model.grid;
  release(grid.faces, grid.face_geometry, grid.top, grid.bottom, model.reporting.rock);
}

}  // namespace

DeckRun::DeckRun(run::Session& session, const Model& given)
    : session_(session),
      method_(simulator_options(session.settings())),
      output_options_(output_options(session.settings())),
      is_changed_(is_changed(given)) {
  if (session.precision() != device::Precision::double_)
    throw InputError("--precision: the reservoir solver works in double precision");
  method_.properties = given.properties;
  output_options_.name = name_of(given).stem().string();
  output_options_.exact = session.options().exact_fields;
  const bool print_graph = session.settings().flag("properties.print", false);
  {
    const auto timer = session.phases()("input");
    ReadOptions reading = read_options(session.settings(), session.options().allow);
    reading.foresee_cells = [&](std::size_t cells) { session.require_room(least_demand(cells)); };
    reading.checksums = true;
    loaded_ = std::make_shared<LoadedDeck>(read_case(keywords_of(given, reading), reading));
  }
  session.print(describe(model()));
  for (const std::string& note : loaded_->notes) session.note(note);
  const PropertyGraph graph(model(), given.properties);
  if (print_graph) session.print(graph.describe());
}

bool DeckRun::start() {
  session_.allow_ranks();
  run::Job job = job_of(*loaded_, method_.properties);
  job.demand = demand_of(model());
  job.results = result_names(output_options_);
  job.has_program_data = is_changed_;
  if (is_changed_) job.keys[whole_schedule_key] = whole_schedule(model().schedule);
  if (!session_.ranks().root()) job.past = {};  // The others free the grid that it needs.
  if (!session_.start(job)) return false;

  const auto timer = session_.phases()("setup");
  for (int axis = 0; axis < 3; ++axis)
    session_.set_count(fmt::format("cells_{}", "ijk"[axis]), model().grid.dimensions[axis]);
  simulator_ = std::make_unique<Simulator>(session_.device(), model(), method_, session_.state(),
                                           session_.phases(), session_.ranks());
  if (!session_.ranks().root()) {
    release_cell_arrays(loaded_->model);
    release_static_arrays(loaded_->model);
  }
  const std::optional<int> resumed_reports = resume();
  const auto writing = session_.phases()("output");
  session_.ranks().on_root([&] { open_output(resumed_reports); });
  with_potentials_ = session_.ranks().any(summary_ && summary_->needs_potentials());
  has_rewritten_files_ = session_.ranks().any(has_rewritten_files_);
  if (!resumed_reports) write(&Output::write);
  first_step_ = session_.steps();
  return true;
}

std::optional<int> DeckRun::resume() {
  run::StateSet& state = session_.state();
  journal_ = std::make_unique<Journal>(state);
  state.add_later("events", events_, {});
  state.add_later("restart_frames", progress_.restart_frames, -1);
  state.add_later("vtk_frames", progress_.vtk_frames, -1);
  state.add_later("formation_tests", progress_.formation_tests, 0);
  state.add_later("last_framed_step", progress_.last_framed_step, -1);
  state.add_later("time_step_bytes", progress_.time_step_bytes, 0LL);
  if (!session_.resume()) return std::nullopt;
  for (std::size_t at = 0; at < events_.size(); at += std::strlen(&events_[at]) + 1)
    session_.note(&events_[at]);
  simulator_->take_up_state(journal_->entries(model(), session_.options().allow));
  return simulator_->reports();
}

void DeckRun::open_output(std::optional<int> resumed_reports) {
  summary_ = std::make_unique<Summary>(model());
  for (const std::string& note : summary_->notes()) session_.note(note);
  if (const std::string note = note_on_unwritten_fields(model()); !note.empty()) session_.note(note);
  for (const auto& [name, unit] : field_units(model())) session_.set_unit(name, unit);
  for (const SummaryVector& vector : summary_->vectors())
    session_.set_unit(vector.mnemonic, vector.unit.name);
  session_.set_unit("TIME", "DAYS");
  session_.set_unit("calendar", calendar_unit(model()));

  run::Destination& destination = session_.destination();
  if (destination.folder == nullptr) {
    output_ = std::make_unique<Keeper>(std::shared_ptr<const Case>(loaded_, &model()), *summary_, destination,
                                       output_options_);
    return;
  }
  // On a CPU the kernels need every thread, and the memory that waiting frames would hold.
  output_options_.overlap = session_.has_spare_thread();
  auto writer = std::make_unique<Writer>(model(), *summary_, *destination.folder, output_options_, progress_,
                                         resumed_reports);
  writer->after_grid_files([this] { release_static_arrays(loaded_->model); });
  has_rewritten_files_ = writer->has_new_columns();
  output_ = std::move(writer);
}

void DeckRun::apply(const std::vector<Instruction>& instructions) {
  std::vector<Keyword> keywords;
  for (const Instruction& instruction : instructions)
    std::ranges::move(keywords_of(instruction), std::back_inserter(keywords));
  const std::vector<DatedCommand> commands = read_late_commands(keywords, model(), session_.options().allow);
  require_fitting_limits(commands, model(), simulator_->upcoming());
  simulator_->apply(commands);
  journal_->add(simulator_->reports(), simulator_->time(), keywords);
}

run::Position DeckRun::position() const {
  return {.time = simulator_->time() / model().scales.time,
          .fraction = (simulator_->time() - model().schedule.begin) /
                      (model().schedule.end() - model().schedule.begin),
          .finished = simulator_->finished()};
}

std::string DeckRun::label() const { return date_of(model(), simulator_->time()); }

long long DeckRun::step(double latest) {
  const StepEffort before = effort_so_far(*simulator_);
  try {
    const auto timer = session_.phases()("other");
    simulator_->step(latest * model().scales.time, with_potentials_);
  } catch (const Error& error) {
    record_figures(session_, *simulator_, model());
    write_print_file(error.what());
    throw;
  }
  if (output_) output_->write_effort(effort_between(before, effort_so_far(*simulator_)));
  return 1;
}

void DeckRun::write_due() {
  if (simulator_->at_report_time()) write(&Output::write);
  for (const std::string& event : simulator_->take_events()) {
    const std::string line = label() + ": " + event;
    events_.insert(events_.end(), line.c_str(), line.c_str() + line.size() + 1);
    session_.note(line);
  }
}

Readings DeckRun::results() {
  Readings results = simulator_->results();
  results.wall_seconds = session_.wall_seconds();
  return results;
}

void DeckRun::write(void (Output::*how)(const Readings&)) {
  const Readings now = results();
  simulator_->serve([&] { (*output_.*how)(now); });
}

void DeckRun::flush() {
  if (output_) output_->settle();
}

void DeckRun::end(bool) {
  // A checkpoint has no rates, so a new row needs a step.
  if (simulator_->at_report_time() || session_.steps() > first_step_) write(&Output::write_last);
  flush();
  record_figures(session_, *simulator_, model());
  write_print_file("");
}

void DeckRun::write_print_file(const std::string& failure) {
  const Readings now = failure.empty() ? results() : simulator_->initial_results();
  run::Folder* const folder = session_.destination().folder;
  if (!output_ || folder == nullptr || !output_options_.eclipse) return;
  write_file(folder->file(output_options_.name + ".PRT"),
             print_file_text(model(), session_.notes(), now, failure));
}

double DeckRun::next_output_time() const {
  return model().schedule.report_times[simulator_->reports()] / model().scales.time;
}

std::map<std::string, double> DeckRun::values() {
  const std::vector<double> row = summary_->values(results());
  std::map<std::string, double> named;
  for (std::size_t k = 0; k < row.size(); ++k) named[summary_->vectors()[k].label] = row[k];
  return named;
}

run::Fields DeckRun::fields() { return on_whole_grid(model(), solution_fields(model(), results())); }

}  // namespace fluvia::reservoir
