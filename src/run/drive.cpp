#include "run/drive.hpp"

#include <cmath>

namespace fluvia::run {

void drive(Session& session, const Stepping& run) {
  const double until = session.options().until.value_or(INFINITY);
  const auto writing = session.phases()("output");
  Position now = run.position();
  bool stopped = false;
  while (!now.finished && !stopped) {
    {
      const auto stepping = session.phases()("steps");
      const long long steps = run.step(until > now.time ? until : INFINITY);
      session.count_step(run.position().fraction, run.label, steps);
    }
    run.write_due();
    now = run.position();
    if (now.finished) break;
    stopped = session.should_stop(now.time);
    if (stopped || !session.checkpoint_due()) continue;
    run.flush();
    session.checkpoint();
  }
  run.flush();
  if (stopped) {
    session.stop();
  } else if (run.extendable) {
    session.checkpoint_at_end(now.time);
  }
  run.write_last(stopped);
}

}  // namespace fluvia::run
