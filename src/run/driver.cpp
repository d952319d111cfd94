#include "run/driver.hpp"

#include <algorithm>

namespace fluvia::run {

Driver::Driver(Session& session, SolverRun& run) : session_(session), run_(run) {
  decide_on_stop(run.has_rewritten_files());
}

void Driver::step(double latest) {
  session_.count_steps(run_.step(std::min(latest, session_.options().until.value_or(INFINITY))));
  const auto writing = session_.phases()("output");
  run_.write_due();
  decide_on_stop(false);
  session_.show_progress(run_.position().fraction, [&] { return run_.label(); });
}

void Driver::decide_on_stop(bool needs_checkpoint) {
  const Position now = run_.position();
  if (now.finished) return;
  stopped_ = session_.should_stop(now.time);
  if (stopped_ || !(needs_checkpoint || session_.checkpoint_due())) return;
  run_.flush();
  session_.checkpoint();
}

void Driver::end() {
  const auto writing = session_.phases()("output");
  const Position now = run_.position();
  run_.flush();
  if (!now.finished) {
    session_.stop();
  } else if (run_.is_extendable()) {
    session_.checkpoint_at_end(now.time);
  }
  run_.end(!now.finished);
}

RunOutcome drive(const std::string& solver, const std::filesystem::path& input, const RunOptions& options,
                 const Opener& open) {
  return Session::execute(solver, input, options, [&](Session& session) {
    const std::unique_ptr<SolverRun> run = open(session);
    if (!run) return;
    Driver driver(session, *run);
    while (!driver.over()) driver.step();
    driver.end();
  });
}

}  // namespace fluvia::run
