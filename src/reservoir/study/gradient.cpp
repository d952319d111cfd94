#include <fmt/core.h>
#include <cmath>
#include <numeric>
#include <random>

#include "base/text.hpp"
#include "formats/csv_writer.hpp"
#include "reservoir/study/study_run.hpp"

namespace fluvia::reservoir {

namespace {

constexpr int taylor_steps = 4;

/// Moves each `[[parameter]]` by itself in a random direction, by steps that halve. What the gradient leaves
/// unexplained must fall by 4 each time.
void test_taylor(run::Session& session, StudyRun& run, double value, const std::vector<double>& gradient,
                 int total) {
  const ParameterSpace& space = run.space();
  std::optional<formats::CsvWriter> table;
  session.ranks().on_root([&] {
    table = formats::CsvWriter(session.folder().file("taylor.csv"),
                               {"parameter", "step", "change", "remainder", "order", "predicted"});
  });
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same test each time.
  for (const ParameterSpace::Member& member : space.members()) {
    std::vector<double> direction(gradient.size());
    for (int k = member.first; k < member.end; ++k) {
      const double start = space.start()[k];
      // A contact's depth is far greater than the distance over which it matters.
      const double scale = member.given.kind == "contacts" ? 0.01 : 1;
      const double share = scale * (0.5 + 0.5 * static_cast<double>(random()) / std::mt19937::max());
      // An end point of 1 cannot rise.
      direction[k] = (start == 1 || random() % 2 == 0 ? -share : share) * (start != 0 ? start : 1);
    }
    const std::string name = member.given.kind + " " + join(member.given.names, " ");
    double last = 0;
    for (int halving = 0; halving < taylor_steps; ++halving) {
      const double step = std::ldexp(run.plan().taylor_step, -halving);
      std::vector<double> values = space.start();
      for (int k = member.first; k < member.end; ++k) values[k] += step * direction[k];
      const double change = run.evaluate(values, {}, total) - value;
      const double predicted =
          step * std::inner_product(gradient.begin(), gradient.end(), direction.begin(), 0.0);
      const double remainder = std::abs(change - predicted);
      const double order = std::log2(std::exchange(last, remainder) / remainder);
      if (!table) continue;
      table->text(name).number(step).number(change).number(remainder);
      if (halving > 0) {
        table->number(order);
      } else {
        table->text("");
      }
      table->number(predicted).end_row();
      if (halving + 1 == taylor_steps)
        session.print(fmt::format("{}: the remainder is {:.2g} of the change, and of order {:.2f}", name,
                                  remainder / std::abs(change), order));
    }
  }
  session.ranks().on_root([&] { table->flush(); });
}

}  // namespace

RunOutcome gradient(const Model& model, const std::filesystem::path& study, const RunOptions& options) {
  return run::Session::execute("gradient", study, options, [&](run::Session& session) {
    StudyRun run(session, model, study, StudyRun::Command::gradient);
    // What a parameter reaches shows only when it is moved.
    if (options.check) run.space().slopes(run.space().start());
    require_adjoint_covers(run.space().original().model);
    const bool tests = run.plan().taylor_step > 0;
    std::vector<std::string> results = run.result_names("gradient");
    if (tests) results.emplace_back("taylor.csv");
    if (!run.start(results, run.experiment().demand())) return;
    session.resume();
    const int total = static_cast<int>(session.steps()) + 1 +
                      (tests ? taylor_steps * static_cast<int>(run.space().members().size()) : 0);
    try {
      std::vector<double> slopes(run.space().start().size());
      const double value = run.evaluate(run.space().start(), slopes, total);
      session.set_figure("objective", value);
      session.ranks().on_root([&] {
        run.write_curves();
        run.write_parameters("gradient", {{"value", run.space().start()}, {"gradient", slopes}}, "D_");
      });
      if (tests) test_taylor(session, run, value, slopes, total);
    } catch (const StudyRun::Interrupted&) {
      session.stop();
    }
  });
}

}  // namespace fluvia::reservoir
