#include "cfd/cfd_run.hpp"

#include <fmt/core.h>

#include "cfd/input/read_case.hpp"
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
  const bool fed = model.turbulence || (!model.sources.empty() && !model.sources[0].is(0));
  session.print(fmt::format(
      "Mass: {:.10g} at the start, {:.10g} now, {:.3g} out through boundaries; {} {:.1e} of the first",
      initial, held, lost, fed ? "sources account for" : "the error is", error));
  if (fed) return;
  session.set_figure("mass_balance_error", error);
  if (std::abs(error) > (precision == device::Precision::single ? 1e-3 : 1e-9)) {
    session.note(fmt::format("mass does not balance: the error is {:.2g} of the initial mass", error));
  }
}

run::Job job_of(const Model& given, const Case& model, device::Precision precision) {
  run::Job job{.demand = Solver::demand(model, precision),
               .case_file = given.configuration.file,
               .keys = model.keys,
               .free_keys = {"solver-time-integrator.*", "backend*", "soln-plugin-*"},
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
  job.keys["tstart"] = fmt::format("{}", model.timing.start);
  return job;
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
  if (!session_.start(job_)) return false;
  const auto setting_up = session_.phases()("setup");
  run::Destination& destination = session_.destination();
  share_ = std::make_shared<const MeshShare>(keep_share(*model_, session_.ranks()));
  solver_ = std::make_unique<Solver>(*model_, *share_, session_.device(), precision_, session_.state());
  stepper_ = std::make_unique<Stepper>(model_->timing, *solver_, session_.state());
  initial_mass_ = solver_->mass();
  scene_ = std::make_unique<Scene>(Scene{.model = *model_,
                                         .share = *share_,
                                         .solver = *solver_,
                                         .stepper = *stepper_,
                                         .state = session_.state(),
                                         .destination = destination});
  add_table_plugins(plugins_, *scene_);
  add_field_plugins(plugins_, *scene_);
  const bool resumed = session_.resume();
  solver_->start(resumed);

  const auto writing = session_.phases()("output");
  for (const auto& plugin : plugins_) {
    plugin->open(resumed);
    if (!resumed) plugin->observe();
  }
  destination.recording.write_fields = [model = model_, share = share_](const run::Recording& recording,
                                                                        run::Folder& folder) {
    save_series(*model, *share, recording, folder);
  };
  return true;
}

run::Position CfdRun::position() const {
  const Timing& timing = model_->timing;
  return {.time = stepper_->time(),
          .fraction = (stepper_->time() - timing.start) / (timing.end - timing.start),
          .finished = stepper_->time() >= timing.end};
}

std::string CfdRun::label() const { return fmt::format("t = {:.6g}", stepper_->time()); }

long long CfdRun::step(double latest) {
  const auto stepping = session_.phases()("steps");
  stepper_->step(std::min(latest, next_output_time()));
  if (stepper_->steps() % model_->requests.check_every == 0) solver_->require_finite(stepper_->time());
  return 1;
}

void CfdRun::write_due() {
  for (const auto& plugin : plugins_) plugin->observe();
}

void CfdRun::flush() {
  solver_->require_finite(stepper_->time());
  for (const auto& plugin : plugins_) plugin->flush();
}

void CfdRun::end(bool stopped) {
  for (const auto& plugin : plugins_) {
    if (stopped) plugin->stop();
  }
  session_.set_count("solution_points", share_->whole_points);
  session_.set_count("right_hand_sides", stepper_->evaluations());
  session_.set_count("rejected_steps", stepper_->rejections());
  session_.set_figure("time", stepper_->time());
  report_mass(*model_, *solver_, initial_mass_, precision_, session_);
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
