#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "reservoir/study/experiment.hpp"
#include "run/session.hpp"

namespace fluvia::reservoir {

/// What has come of one member of an ensemble.
struct Parcel {
  int member = 0;
  std::string failure;  ///< Empty if there was none.
  std::vector<std::vector<double>> numbers;
  std::vector<std::string> texts;

  /// As messages and checkpoints hold parcels, one after another.
  void append_to(std::vector<char>& bytes) const;
  static std::vector<Parcel> all_in(std::span<const char> bytes);
};

/// Works through the members of an ensemble, with a share for each rank, and there on several devices or
/// threads side by side.
class Crew {
 public:
  /// `demand` is that of one member. With `devices`, one thread serves each of those.
  Crew(run::Session& session, const device::Demand& demand, const std::vector<std::string>& devices);

  /// It runs on a thread of the crew. What it throws becomes the parcel's failure.
  using Work = std::function<void(const Experiment::Place& place, Parcel& parcel)>;
  /// It runs on the caller's thread, and on all ranks alike.
  using Collect = std::function<void(Parcel parcel)>;
  /// Returns false if the session must stop before all have been collected.
  bool run(const std::vector<int>& members, const Work& work, const Collect& collect);

 private:
  run::Session& session_;
  device::Demand demand_;
  std::vector<std::string> devices_;  ///< One for each thread that there may be.
};

}  // namespace fluvia::reservoir
