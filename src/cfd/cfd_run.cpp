#include "cfd/cfd_run.hpp"

#include <fmt/core.h>

#include "cfd/input/earlier_flow.hpp"
#include "cfd/input/read_case.hpp"
#include "cfd/scheme/initial_states.hpp"
#include "cfd/scheme/prelude.hpp"
#include "formats/data_checksums.hpp"

namespace fluvia::cfd {
namespace {

Case read(const Model& given, run::Session& session) {
  const auto timer = session.phases()("input");
  Case model = read_case(given, session.settings().take_rest());
  session.print(model.describe());
  for (const std::string& note : model.notes) session.note(note);
  return model;
}

void report_mass(const Case& model, Solver& solver, double initial, device::Precision precision,
                 run::Session& session) {
  const double held = solver.mass();
  const double lost = solver.mass_lost();
  const double error = (held + lost - initial) / initial;
  const bool fed = model.has_mass_source();
  session.print(fmt::format(
      "Mass: {:.10g} at the start, {:.10g} now, {:.3g} out through boundaries; {} {:.1e} of the first",
      initial, held, lost, fed ? "sources account for" : "the error is", error));
  if (fed) return;
  session.set_figure("mass_balance_error", error);
  if (std::abs(error) > (precision == device::Precision::single ? 1e-3 : 1e-9)) {
    session.note(fmt::format("mass does not balance: the error is {:.2g} of the initial mass", error));
  }
}

void report_residual(const Stepper& stepper, bool steady, bool stopped, run::Session& session) {
  session.set_figure("residual", stepper.residual_fall());
  const std::string fall = fmt::format("the residual is {:.1e} of its largest", stepper.residual_fall());
  if (steady) {
    session.print(fmt::format("The flow is steady after {} steps: {}", stepper.steps(), fall));
  } else if (!stopped) {
    session.note(fmt::format("the flow is not steady by tend: {}; --resume with a later tend goes on", fall));
  }
}

void report_loads(const std::vector<Walls::Load>& loads, double end, run::Session& session) {
  for (const Walls::Load& load : loads) {
    const auto enter = [&](const std::string& name, const Estimate& estimate) {
      session.set_figure(fmt::format("{}_{}", name, load.boundary), estimate.mean);
      if (std::isnan(estimate.half_width)) return fmt::format("{} {:.6g}", name, estimate.mean);
      session.set_figure(fmt::format("{}_interval_{}", name, load.boundary), estimate.half_width);
      return fmt::format("{} {:.6g} +- {:.2g}", name, estimate.mean, estimate.half_width);
    };
    const char* const span = load.start < end ? "in the mean from" : "at";
    session.print(fmt::format("Coefficients of {} {} t = {:.6g}: {}, {}", load.boundary, span, load.start,
                              enter("lift", load.lift), enter("drag", load.drag)));
  }
}

run::Job job_of(const Model& given, const Case& model, device::Precision precision) {
  run::Job job{
      .demand = Solver::demand(model, precision),
      .case_file = given.configuration.file,
      .keys = model.keys,
      .free_keys = {"solver-time-integrator.*", "backend*", "soln-plugin-*", "trigger-*", "reference.*"},
      .addable_keys = {"?soln-plugin-*"},
      .end = model.timing.end,
      .results = model.requests.files,
      .has_program_data = !given.configuration.changes.empty()};
  if (const auto* const arrays = std::get_if<MeshArrays>(&given.mesh)) {
    job.keys["mesh"] = formats::checksum_text(*arrays);
  } else {
    job.files = {std::get<std::filesystem::path>(given.mesh)};
  }
  if (!job.case_file.empty()) job.files.push_back(job.case_file);
  if (model.earlier_flow) job.files.push_back(model.earlier_flow->file());
  job.keys["tstart"] = fmt::format("{}", model.timing.start);
  return job;
}

/// The run would clear the results that it starts from, and then fail to write its own.
void refuse_start_from_own_folder(const Case& model, const run::Folder* folder) {
  if (!model.earlier_flow || folder == nullptr) return;
  const std::filesystem::path earlier = std::filesystem::absolute(model.earlier_flow->file());
  if (std::error_code missing; std::filesystem::equivalent(earlier.parent_path(), folder->path(), missing))
    throw InputError(model.initial_at,
                     "[soln-ics] from names a snapshot in the output folder; choose another --out");
}

}  // namespace

CfdRun::CfdRun(run::Session& session, const Model& model)
    : session_(session),
      model_(std::make_shared<Case>(read(model, session))),
      precision_(session.precision(model_->single_precision ? device::Precision::single
                                                            : device::Precision::double_)) {
  job_ = job_of(model, *model_, precision_);
}

bool CfdRun::start() {
  session_.allow_ranks();
  refuse_start_from_own_folder(*model_, session_.destination().folder);
  if (!session_.start(job_)) return false;
  const auto setting_up = session_.phases()("setup");
  run::Destination& destination = session_.destination();
  share_ = std::make_shared<const MeshShare>(keep_share(*model_, session_.ranks()));
  const std::size_t first_entry = session_.state().entries().size();
  ElementStates initial;
  session_.ranks().together([&] { initial = initial_states(*model_); });
  solver_ = std::make_unique<Solver>(*model_, *share_, session_.device(), precision_,
                                     std::exchange(initial, {}), session_.state());
  stepper_ = std::make_unique<Stepper>(*solver_, session_.state());
  initial_mass_ = solver_->mass();
  add_plugins();
  session_.state().add("initial_mass", initial_mass_);
  session_.state().mark_as_later();
  stepper_->complete(session_.state(), first_entry);
  const bool resumed = session_.resume();
  if (!resumed && !model_->prelude.groups.empty()) {
    const auto settling = session_.phases()("lower_orders");
    settle_at_lower_orders(*solver_, [&](const std::string& line) { session_.print(line); });
    initial_mass_ = solver_->mass();
  }
  model_->earlier_flow.reset();
  solver_->start(resumed);

  const auto writing = session_.phases()("output");
  for (const auto& plugin : plugins_) plugin->open(resumed);
  if (!resumed) write_due();
  destination.recording.write_fields = [model = model_, share = share_](const run::Recording& recording,
                                                                        run::Folder& folder) {
    save_series(*model, *share, recording, folder);
  };
  return true;
}

void CfdRun::add_plugins() {
  scene_ = std::make_unique<Scene>(Scene{.model = *model_,
                                         .share = *share_,
                                         .solver = *solver_,
                                         .stepper = *stepper_,
                                         .state = session_.state(),
                                         .destination = session_.destination()});
  // Release 0.1 named the tables' entries by their places, so nothing new may come before them.
  add_table_plugins(plugins_, *scene_);
  add_field_plugins(plugins_, *scene_);
  add_outlet_plugins(plugins_, *scene_);
  scene_->triggers = &triggers_.emplace(*scene_);
  if (model_->requests.walls) scene_->walls = &walls_.emplace(*scene_);
}

bool CfdRun::is_steady() const {
  return stepper_->is_steady() && std::ranges::all_of(plugins_, &Plugin::is_settled);
}

run::Position CfdRun::position() const {
  const Timing& timing = model_->timing;
  const double elapsed = (stepper_->time() - timing.start) / (timing.end - timing.start);
  const double fallen =
      timing.steady_tolerance ? std::log(stepper_->residual_fall()) / std::log(*timing.steady_tolerance) : 0;
  return {.time = stepper_->time(),
          .fraction = std::max(elapsed, std::min(fallen, 1.0)),
          .finished = stepper_->time() >= timing.end || is_steady()};
}

std::string CfdRun::label() const {
  const std::string time = fmt::format("t = {:.6g}", stepper_->time());
  return model_->timing.steady_tolerance ? fmt::format("{}, residual {:.1e}", time, stepper_->residual_fall())
                                         : time;
}

long long CfdRun::step(double latest) {
  const auto stepping = session_.phases()("steps");
  while (!stepper_->step(std::min(latest, next_output_time()))) {
    session_.note(
        fmt::format("the solution was lost, so the run went back to t = {:.6g} and took shorter steps",
                    stepper_->time()));
    for (const auto& plugin : plugins_) plugin->open(true);
  }
  if (stepper_->steps() % model_->requests.check_every == 0) check_for_nan();
  return 1;
}

void CfdRun::check_for_nan() {
  try {
    solver_->require_finite(stepper_->time());
  } catch (const Error&) {
    if (model_->requests.nan_trigger < 0) throw;
    triggers_->fire(model_->requests.nan_trigger);
    for (const auto& plugin : plugins_) plugin->fail();
    throw;
  }
}

void CfdRun::write_due() {
  triggers_->update();
  for (const auto& plugin : plugins_) plugin->observe();
}

void CfdRun::flush() {
  check_for_nan();
  for (const auto& plugin : plugins_) plugin->flush();
  stepper_->commit();
}

void CfdRun::end(bool stopped) {
  const Timing& timing = model_->timing;
  for (const auto& plugin : plugins_) {
    if (stopped) plugin->stop();
    if (!stopped && timing.steady_tolerance) plugin->conclude();
  }
  session_.set_count("solution_points", share_->whole_points);
  for (const auto& [name, count] : stepper_->counts()) session_.set_count(name, count);
  session_.set_figure("time", stepper_->time());
  if (timing.steady_tolerance) report_residual(*stepper_, is_steady(), stopped, session_);
  const bool has_time = timing.formulation != Formulation::steady;
  if (walls_) report_loads(walls_->write(is_steady() || !has_time), stepper_->time(), session_);
  if (has_time) report_mass(*model_, *solver_, initial_mass_, precision_, session_);
}

double CfdRun::next_output_time() const {
  double time = model_->timing.end;
  for (const auto& plugin : plugins_) time = std::min(time, plugin->next_time());
  return time;
}

std::map<std::string, double> CfdRun::values() {
  return {{"mass", solver_->mass()}, {"mass_lost", solver_->mass_lost()}};
}

run::Fields CfdRun::fields() { return present_fields(*scene_); }

}  // namespace fluvia::cfd
