#pragma once

#include "kernel/launch.hpp"
#include "reservoir/kernels/well_equations.hpp"

// Each well is solved against its cells as they stand, by Newton's method, and switches between its limits
// until it honours all. To the reservoir it is then a function of those cells.

namespace fluvia::reservoir {

/// Where the search for one well's operating point stands.
struct WellSearch {
  int mode;
  int wanted;  ///< What follows `held_pressure`.
  int iterations;
  int in_mode;
  bool restarted;
  bool tried_full_lift;  ///< The search for a tubing-head solution has begun at the greatest rate.
  bool lifts_more;       ///< The tubing allows more than a rate limit does.
  bool dead;
  bool converged;
  bool done;
};

template <class Spec>
struct WellNewton {
  static constexpr int B = Spec::block_size;
  static constexpr int N = B + 1;
  static constexpr int max_iterations = 120;
  using Real = Dual<double, N>;

  WellEquations<Spec> equations;
  const WellsView& wells;
  const WellSetting& well;
  const LiftTablesView& lift;
  WellSearch& search;
  int index;
  unsigned limits_used;

  FLUVIA_FN void start(bool may_revive) const {
    const int mode = wells.modes[index];
    search = {};
    search.dead = mode == no_flow && !may_revive;
    const int first = stopped()                     ? no_flow
                      : limited(well.first_control) ? well.first_control
                                                    : bottom_hole_pressure;
    search.mode = !stopped() && mode != unstarted && (mode == no_flow || limited(mode)) ? mode : first;
    if (mode == unstarted) restart();
  }

  /// Takes the linearised equations, and leaves them factored.
  FLUVIA_FN void iterate() const {
    if (equations.segmented()) {
      for (int s = well.first_segment + 1; s < end_segment(); ++s) equations.link(s);
    }
    const Scales scales = measure();
    search.converged = impose_mode(scales) && balanced(scales);
    if (const int next = search.converged ? next_mode() : search.mode; next != search.mode) {
      enter(next);
      impose_mode(scales);
      search.converged = false;
    }
    // Without inflow, a segment keeps the composition that it has.
    for (int s = well.first_segment; s < end_segment(); ++s) {
      for (int k = segment_fractions; k < N; ++k) equations.system(s).pivot[k][k] -= scales.negligible;
    }
    factor_tree<B>(wells, well);
    // A flowing well takes one step at least. If it ignored the last small changes of its cells, results
    // would be rough functions of the input, at the level of its tolerance.
    const bool unmoved = search.iterations == 0 && search.mode != no_flow && search.mode != held_pressure;
    search.done = (search.converged && !unmoved) || ++search.iterations == max_iterations;
    if (search.done) return;
    solve_tree<B>(wells, well);
    if (step_is_sound()) take_step();
  }

 private:
  struct Scales {
    double negligible;  ///< The rate that a drawdown at the level of round-off gives.
    double tolerance;
  };

  FLUVIA_FN bool stopped() const { return well.stopped & limits_used; }
  FLUVIA_FN bool limited(int control) const {
    return (limits_used >> control & 1) != 0 && is_finite(well.limit[control]);
  }
  FLUVIA_FN int end_segment() const { return well.first_segment + well.segment_count; }
  FLUVIA_FN double& unknown(int segment, int k) const { return wells.unknowns[segment * N + k]; }
  FLUVIA_FN double pressure() const { return unknown(well.first_segment, segment_pressure); }
  FLUVIA_FN double flow() const { return well.direction * unknown(well.first_segment, segment_rate); }
  FLUVIA_FN bool beyond(double p, double limit) const { return well.direction * (p - limit) < -0.1; }

  FLUVIA_FN void enter(int mode) const {
    search.mode = mode;
    search.in_mode = 0;
  }

  /// Starts anew from a pressure at which every connection flows the right way.
  FLUVIA_FN void restart() const {
    constexpr double drawdown = 1e5;
    double start = infinity<double>();
    for (int k = 0; k < well.open_count; ++k) {
      const int slot = wells.open_slots[well.first_slot + k];
      start = min(start, well.direction * (wells.sandfaces.at(slot, 0) - wells.heads[slot]) - drawdown);
    }
    start = max(well.direction * start, drawdown);
    for (int s = well.first_segment; s < end_segment(); ++s) {
      const double below = wells.segments[s].depth - wells.segments[well.first_segment].depth;
      unknown(s, segment_pressure) = start + wells.top_densities[index] * wells.gravity * below;
      unknown(s, segment_rate) = 0;
      for (int c = 1; c < B; ++c) unknown(s, segment_fractions + c - 1) = equations.injected[c];
    }
    if (search.mode != held_pressure) search.wanted = search.mode;
    search.restarted = true;
    enter(held_pressure);
  }

  FLUVIA_FN Scales measure() const {
    double productivity = 0;
    double throughput = 0;
    for (int k = 0; k < well.open_count; ++k) {
      const int slot = wells.open_slots[well.first_slot + k];
      productivity += wells.slots[slot].factor * wells.sandfaces.at(slot, B + 1);
      for (int c = 0; c < B; ++c) throughput += abs(wells.connection_system<B>(slot).inflow[c].value);
    }
    const double negligible = 1e-3 * productivity + 1e-30;
    return {negligible, negligible + 1e-9 * throughput};
  }

  /// Makes the top segment's first equation that of the mode, and tells whether it holds.
  FLUVIA_FN bool impose_mode(const Scales& scales) const {
    const auto state = equations.top_state();
    const auto top = equations.top(state);
    const int mode = search.mode;
    Real row;
    double tolerance = 0.01 / pressure_unit;
    if (mode == held_pressure) {
      row = (state.pressure - state.pressure.value) / pressure_unit;
    } else if (mode == no_flow) {
      row = state.rate;
      tolerance = scales.negligible;
    } else {
      row = top.control_row(wells, lift, mode, well.limit[mode], wells.top_densities[index]);
      if (mode != bottom_hole_pressure && mode != tubing_head_pressure) tolerance = 1e-9 * well.limit[mode];
    }
    SegmentSystem<B>& system = equations.system(well.first_segment);
    system.values[segment_pressure] = row.value;
    for (int k = 0; k < N; ++k) system.pivot[segment_pressure][k] = row.derivative[k];
    return abs(row.value) <= tolerance;
  }

  FLUVIA_FN bool balanced(const Scales& scales) const {
    bool holds = true;
    for (int s = well.first_segment; s < end_segment(); ++s) {
      const auto& values = equations.system(s).values;
      holds = holds && (s == well.first_segment || abs(values[segment_pressure]) <= 0.01 / pressure_unit);
      for (int k = segment_rate; k < N; ++k) holds = holds && abs(values[k]) <= scales.tolerance;
    }
    return holds;
  }

  /// The mode that a converged well must go on with; its own if it honours every limit.
  FLUVIA_FN int next_mode() const {
    const int mode = search.mode;
    const double pressure_limit = well.limit[bottom_hole_pressure];
    if (mode == held_pressure) return search.wanted;
    if (stopped()) return no_flow;
    if (mode == no_flow)
      return !search.dead && beyond(pressure_limit, pressure()) ? bottom_hole_pressure : mode;
    if (beyond(pressure(), pressure_limit)) return bottom_hole_pressure;
    if (flow() <= 0) {
      search.dead = true;
      return no_flow;
    }
    int worst = mode;
    double excess = 1 + 1e-7;
    const auto state = equations.top_state();
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int control = 0; control < control_count; ++control) {
      if (control == bottom_hole_pressure || control == tubing_head_pressure || !limited(control)) continue;
      const double ratio = equations.top(state).rate_of(control).value / well.limit[control];
      worst = ratio > excess ? control : worst;
      excess = max(excess, ratio);
    }
    if (worst != mode) {
      search.lifts_more = search.lifts_more || mode == tubing_head_pressure;
      return worst;
    }
    if (!limited(tubing_head_pressure) || search.lifts_more) return mode;
    const Real needed = equations.top(state).tubing_pressure(wells, lift, well.limit[tubing_head_pressure],
                                                             wells.top_densities[index]);
    return beyond(pressure(), needed.value) ? tubing_head_pressure : mode;
  }

  /// Gives up the mode if the step shows that the well cannot meet it.
  FLUVIA_FN bool step_is_sound() const {
    const auto& step = equations.system(well.first_segment).values;
    const double next_pressure = pressure() - pressure_unit * step[segment_pressure];
    const double next_flow = flow() - well.direction * step[segment_rate];
    const bool lost = !is_finite(next_pressure + next_flow) || ++search.in_mode > 30;
    const int mode = search.mode;
    if (mode == tubing_head_pressure && (lost || next_flow <= 0 || search.in_mode > 15)) {
      // From the greatest rate, Newton's method finds the stable solution if there is one.
      search.dead = search.tried_full_lift;
      search.tried_full_lift = true;
      enter(search.dead ? static_cast<int>(no_flow) : bottom_hole_pressure);
      return false;
    }
    const bool on_rate = mode != bottom_hole_pressure && mode != tubing_head_pressure && mode < control_count;
    const bool overshoots = on_rate && beyond(next_pressure, well.limit[bottom_hole_pressure]);
    if (!lost && !overshoots) return true;
    if (on_rate && (search.restarted || (!equations.segmented() && is_finite(next_pressure)))) {
      enter(bottom_hole_pressure);
    } else {
      restart();
    }
    return false;
  }

  FLUVIA_FN void take_step() const {
    double share = 1;
    if (equations.segmented()) {
      for (int s = well.first_segment; s < end_segment(); ++s) {
        const double change = abs(pressure_unit * equations.system(s).values[segment_pressure]);
        share = min(share, 0.5 * unknown(s, segment_pressure) / change);
      }
    }
    for (int s = well.first_segment; s < end_segment(); ++s) {
      const auto& step = equations.system(s).values;
      unknown(s, segment_pressure) -= share * pressure_unit * step[segment_pressure];
      unknown(s, segment_rate) -= share * step[segment_rate];
      double sum = 0;
      for (int k = segment_fractions; k < N; ++k)
        sum += unknown(s, k) = clamp(unknown(s, k) - share * step[k], 0, 1);
      for (int k = segment_fractions; k < N; ++k) unknown(s, k) /= max(sum, 1);
    }
  }
};

struct SolveWells {
  using Launch = Teams<32, Work::uneven>;
  template <class Spec>
  struct Scratch {
    WellSearch search;
  };
  CellsView cells;
  WellsView wells;
  LiftTablesView lift;
  View<WellReport> reports;
  RealView connection_reports;  ///< May be empty.
  unsigned limits_used;         ///< A bit for each `Control`.
  int may_revive;               ///< Whether a well that could not flow tries again.

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    const int w = team.index();
    const WellSetting& well = wells.settings[w];
    const auto injected = injected_stream<Spec>(cells, well, wells.first_pressure(well));
    const WellEquations<Spec> equations{cells, wells, well, injected};
    const WellNewton<Spec> newton{equations, wells, well, lift, scratch.search, w, limits_used};
    const auto slot_at = [&](int k) { return wells.open_slots[well.first_slot + k]; };
    team.once([&] {
      scratch.search = {unstarted};
      scratch.search.done = scratch.search.converged = well.open_count == 0;
      if (well.open_count > 0) newton.start(may_revive);
    });
    while (!scratch.search.done) {
      if constexpr (Spec::features().segments) {
        team.for_each(equations.segmented() ? well.segment_count : 0,
                      [&](int s) { equations.mix_segment(well.first_segment + s); });
      }
      team.for_each(well.open_count, [&](int k) { equations.connect(slot_at(k)); });
      team.for_each(well.segment_count, [&](int s) { equations.balance(well.first_segment + s); });
      team.once([&] { newton.iterate(); });
    }
    team.for_each(connection_reports.size > 0 ? well.open_count : 0,
                  [&](int k) { report_connection(equations, slot_at(k)); });
    team.once([&] {
      const WellSearch& search = scratch.search;
      wells.modes[w] = search.converged ? search.mode : unstarted;
      WellReport report{search.mode, search.converged};
      if (well.open_count > 0) {
        report.pressure = equations.state(well.first_segment).pressure.value;
        report.top_density = wells.top_densities[w];
        const auto state = equations.top_state();
        for (int c = 0; c < Spec::block_size; ++c)
          report.rate[c] = search.mode == no_flow ? 0 : equations.top(state).amount(c).value;
      }
      reports[w] = report;
    });
  }

  template <class Spec>
  FLUVIA_FN void report_connection(const WellEquations<Spec>& equations, int slot) const {
    constexpr int B = Spec::block_size;
    ConnectionReport report{equations.pressure_at(slot).value};
    double injected_volume = 0;
    for (int c = 0; c < B; ++c)
      injected_volume += equations.injected[c] * wells.sandfaces.at(slot, SandfacesView::volume_plane(B, c));
    // What is injected moves with the mobility of all phases.
    const double injectivity = wells.sandfaces.at(slot, B + 1) / max(injected_volume, 1e-3);
    for (int c = 0; c < B; ++c) {
      report.rate[c] = wells.connection_system<B>(slot).inflow[c].value;
      const double mobility = equations.well.direction > 0
                                  ? wells.sandfaces.at(slot, SandfacesView::mobility_plane(B, c))
                                  : injectivity * equations.injected[c];
      report.productivity[c] = wells.slots[slot].factor * mobility;
    }
    report.dissolved_gas_share = wells.sandfaces.at(slot, SandfacesView::first_share(B));
    report.vaporised_oil_share = wells.sandfaces.at(slot, SandfacesView::first_share(B) + 1);
    connection_reports.as<ConnectionReport>()[slot] = report;
  }
};

}  // namespace fluvia::reservoir
