#pragma once

#include "kernel/config.hpp"

namespace fluvia {

template <class Lane, class Carried, class Stage, class... Stages>
FLUVIA_FN void run_stages(const Lane& lane, const Carried& carried, const Stage& stage,
                          const Stages&... stages) {
  if constexpr (sizeof...(Stages) == 0) {
    stage(lane, carried);
  } else {
    run_stages(lane, stage(lane, carried), stages...);
  }
}

/// `team.for_each_lane` over a chain of functions: `first(lane)`, then each `stage(lane, result before)`.
/// A GPU runs the chain in registers. A CPU runs each stage over all lanes before the next, because it
/// overlaps the square roots and divisions of successive packs only if the loop is short. Even one
/// stage gains, since whole packs need no masks. Call it unqualified.
template <class Scalar, int count, class Team, class First, class... Stages>
FLUVIA_FN void for_each_lane_in_stages(const Team& team, const First& first, const Stages&... stages) {
  if constexpr (sizeof...(Stages) == 0) {
    team.template for_each_lane<Scalar>(count, first);
  } else {
    team.template for_each_lane<Scalar>(count,
                                        [&](const auto& lane) { run_stages(lane, first(lane), stages...); });
  }
}

}  // namespace fluvia
