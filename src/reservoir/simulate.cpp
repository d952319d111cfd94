#include <fmt/core.h>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "fluvia/reservoir.hpp"
#include "reservoir/brine_as_oil.hpp"
#include "reservoir/input/read_case.hpp"
#include "reservoir/scheme/case_features.hpp"
#include "reservoir/settings.hpp"
#include "run/session.hpp"

namespace fluvia::reservoir {
namespace {

const std::array<std::string, phase_count> phase_names = {"water", "oil", "gas"};

std::string describe(const Case& model) {
  std::vector<std::string> phases;
  for (int phase = 0; phase < phase_count; ++phase) {
    if (model.phases[phase]) phases.push_back(phase_names[phase]);
  }
  const auto& [nx, ny, nz] = model.grid.dimensions;
  const auto& periods = model.schedule.periods;
  return fmt::format("{}{} active cells of {} x {} x {}; {}; {} wells; {} report steps over {:.6g} days",
                     model.title.empty() ? "" : model.title + "\n", model.grid.cell_count(), nx, ny, nz,
                     join(phases, ", "), model.schedule.well_names.size(), periods.size(),
                     periods.empty() ? 0 : periods.back().end / 86400);
}

device::Demand demand_of(const Case& model) {
  const Features features = features_of(model);
  const std::size_t b = features.components();
  const std::size_t cells = model.grid.cell_count();
  const std::size_t per_cell = 12 * b * b + 240 * b + 8 * (b + 1) * FlowLayout(features).count + 450 +
                               16 * (features.hydrocarbons + 4) * features.hydrocarbons;
  return {cells * per_cell + 2 * model.grid.faces.size() * (12 * b * b + 32), cells};
}

std::string date_of(const Case& model, double time) {
  return Date().after(static_cast<double>(model.start) + time).text();
}

void record_figures(run::Session& session, Simulator& simulator, const Case& model) {
  session.set_count("newton_iterations", simulator.newton().iterations());
  session.set_count("linear_iterations", simulator.newton().linear_iterations());
  session.set_count("multigrid_setups", simulator.newton().multigrid_setups());
  session.set_count("step_cuts", simulator.step_cuts());
  std::vector<std::string> names;
  for (int phase = 0; phase < phase_count; ++phase) {
    if (model.phases[phase] && (phase == water || !model.composition)) names.push_back(phase_names[phase]);
  }
  if (model.composition)
    names.insert(names.end(), model.composition->names.begin(), model.composition->names.end());
  if (model.polymer) names.emplace_back("polymer");
  if (model.thermal) names.emplace_back("energy");
  const std::vector<double> errors = simulator.balance_errors();
  for (std::size_t c = 0; c < errors.size(); ++c) session.set_figure(names[c] + "_balance_error", errors[c]);
}

void run_schedule(run::Session& session, const Case& model, Simulator& simulator, WriterOptions output) {
  const bool resumed = session.resume();
  if (resumed) {
    simulator.take_up_state();
    const int reports = simulator.results().step;
    output.resume_time = reports > 0 ? model.schedule.periods[reports - 1].end : 0;
  }
  const auto timer = session.phases()("output");
  Writer writer(model, output);
  for (const std::string& note : writer.notes()) session.note(note);
  const auto write = [&](bool stopping) {
    Results results = simulator.results();
    if (model.storage && model.phases[water]) restore_water(results);
    results.last |= stopping;
    results.wall_seconds = session.wall_seconds();
    writer.write(results);
  };
  if (!resumed) write(false);

  const double until = session.options().until.value_or(unlimited) * model.scales.time;
  const auto should_stop = [&] {
    return !simulator.finished() && session.should_stop(simulator.time() / model.scales.time);
  };
  for (bool stopping = should_stop(); !simulator.finished() && !stopping;) {
    {
      const auto step_timer = session.phases()("other");
      simulator.step(until, writer.needs_potentials());
    }
    for (const std::string& event : simulator.take_events())
      session.print(date_of(model, simulator.time()) + ": " + event);
    session.count_step(simulator.time() / model.schedule.periods.back().end,
                       [&] { return date_of(model, simulator.time()); });
    stopping = should_stop();
    if (simulator.at_report_time() || stopping) write(stopping);
    if (!stopping && session.checkpoint_due()) session.checkpoint();
  }
  if (!simulator.finished()) session.stop();
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& deck, const RunOptions& options,
                    const std::vector<Property>& properties) {
  return run::Session::execute("reservoir", deck, options, [&](run::Session& session) {
    if (session.precision() != device::Precision::double_)
      throw InputError("--precision: the reservoir solver works in double precision");
    SimulatorOptions method = simulator_options(session.settings());
    method.properties = properties;
    WriterOptions output = writer_options(session.settings());
    const bool print_graph = session.settings().flag("properties.print", false);
    const LoadedDeck loaded = [&] {
      const auto timer = session.phases()("input");
      return read_case(deck, {options.allow, session.settings().flag("tuning", false)});
    }();
    const Case& model = loaded.model;
    session.print(describe(model));
    for (const std::string& note : loaded.notes) session.note(note);
    const std::optional<Case> swapped = with_brine_as_oil(model);
    const Case& solved = swapped ? *swapped : model;
    const PropertyGraph graph(features_of(solved), properties);
    if (print_graph) session.print(graph.describe());
    if (!session.start(demand_of(solved), loaded.files)) return;

    const auto timer = session.phases()("setup");
    Simulator simulator(session.device(), solved, method, session.state(), session.phases());
    output.folder = session.out();
    output.name = deck.stem().string();
    try {
      run_schedule(session, model, simulator, output);
    } catch (const Error&) {
      record_figures(session, simulator, model);
      throw;
    }
    record_figures(session, simulator, model);
  });
}

std::string describe_properties(const std::filesystem::path& deck, const std::vector<Property>& properties) {
  const Case model = read_case(deck).model;
  return PropertyGraph(features_of(with_brine_as_oil(model).value_or(model)), properties).describe();
}

}  // namespace fluvia::reservoir
