#include "fluvia/solvers.hpp"

#include <fmt/core.h>

#include "cfd/input/read_case.hpp"
#include "cfd/output/plugin.hpp"
#include "run/drive.hpp"

namespace fluvia::cfd {
namespace {

using Files = std::vector<std::filesystem::path>;

Case read(const Files& files, run::Session& session) {
  const auto timer = session.phases()("input");
  Case model = read_case(files[0], files[1], session.settings().take_rest());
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

run::Job job_of(const Files& files, const Case& model, device::Precision precision) {
  run::Job job{.demand = Solver::demand(model, precision),
               .files = files,
               .case_file = files[1],
               .keys = model.keys,
               .free_keys = {"solver-time-integrator.*", "backend*", "soln-plugin-*"},
               .addable_keys = {"?soln-plugin-*"},
               .end = model.timing.end,
               .results = model.requests.files};
  job.keys["tstart"] = fmt::format("{}", model.timing.start);
  return job;
}

void march(const Simulation& simulation, Stepper& stepper, const Plugins& plugins, run::Session& session) {
  const Timing& timing = simulation.model.timing;
  const auto position = [&] {
    return run::Position{.time = stepper.time(),
                         .fraction = (stepper.time() - timing.start) / (timing.end - timing.start),
                         .finished = stepper.time() >= timing.end};
  };
  const auto step = [&](double latest) {
    double limit = std::min(latest, timing.end);
    for (const auto& plugin : plugins) limit = std::min(limit, plugin->next_time());
    stepper.step(limit);
    if (stepper.steps() % simulation.model.requests.check_every == 0)
      simulation.solver.require_finite(stepper.time());
    return 1;
  };
  const auto observe = [&] {
    for (const auto& plugin : plugins) plugin->observe();
  };
  const auto flush = [&] {
    simulation.solver.require_finite(stepper.time());
    for (const auto& plugin : plugins) plugin->flush();
  };
  const auto write_last = [&](bool stopped) {
    if (!stopped) return;
    for (const auto& plugin : plugins) plugin->stop();
  };
  run::drive(session, {.position = position,
                       .label = [&] { return fmt::format("t = {:.6g}", stepper.time()); },
                       .step = step,
                       .write_due = observe,
                       .flush = flush,
                       .write_last = write_last});
}

void run_case(const Files& files, run::Session& session) {
  Case model = read(files, session);
  const device::Precision precision =
      session.precision(model.single_precision ? device::Precision::single : device::Precision::double_);
  session.allow_ranks();
  if (!session.start(job_of(files, model, precision))) return;

  const auto setting_up = session.phases()("setup");
  const MeshShare share = keep_share(model, session.ranks());
  Solver solver(model, share, session.device(), precision, session.state());
  Stepper stepper(model.timing, solver, session.state());
  const double initial_mass = solver.mass();
  const Simulation simulation{model, share, solver, stepper, session.state(), session.folder()};
  Plugins plugins;
  add_table_plugins(plugins, simulation);
  add_field_plugins(plugins, simulation);
  const bool resumed = session.resume();
  solver.start(resumed);

  const auto writing = session.phases()("output");
  for (const auto& plugin : plugins) {
    plugin->open(resumed);
    if (!resumed) plugin->observe();
  }
  march(simulation, stepper, plugins, session);
  session.set_count("solution_points", share.whole_points);
  session.set_count("right_hand_sides", stepper.evaluations());
  session.set_count("rejected_steps", stepper.rejections());
  session.set_figure("time", stepper.time());
  report_mass(model, solver, initial_mass, precision, session);
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& mesh, const std::filesystem::path& configuration,
                    const RunOptions& options) {
  return run::Session::execute("cfd", configuration, options, [&](run::Session& session) {
    run_case({mesh, configuration}, session);
  });
}

}  // namespace fluvia::cfd
