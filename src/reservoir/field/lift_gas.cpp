#include "reservoir/field/lift_gas.hpp"

#include <algorithm>
#include <queue>

namespace fluvia::reservoir {
namespace {

class LiftSharing {
 public:
  LiftSharing(const FieldState& field, const std::vector<LiftCurve>& curves)
      : field_(field), curves_(curves), places_(curves.size()), groups_(field.groups.size()) {
    for (int well = 0; well < std::ssize(curves); ++well) {
      if (!curves[well].rates.empty()) book(well, curves[well].lift_gas[0], curves[well].rates[0]);
    }
  }

  std::vector<int> run() {
    std::priority_queue<Move> moves;
    for (int well = 0; well < std::ssize(curves_); ++well) {
      if (curves_[well].rates.size() < 2) continue;
      if (field_.wells[well]->lift_gas->least < 0) start_flow(well);
      moves.push(best_move(well, static_cast<int>(curves_[well].rates.size())));
    }
    while (!moves.empty() && moves.top().gradient > field_.lift_optimisation.least_gradient) {
      const Move move = moves.top();
      moves.pop();
      if (meets_a_target(move.well)) continue;
      const bool fits = is_supplied(move.well, move.place);
      if (fits) take(move.well, move.place);
      moves.push(best_move(move.well, fits ? static_cast<int>(curves_[move.well].rates.size()) : move.place));
    }
    return places_;
  }

 private:
  struct Move {
    double gradient;
    int well;
    int place;

    auto operator<=>(const Move&) const = default;  // NOLINT(modernize-use-nullptr): it has no pointer.
  };

  /// Averaged over the time in which the group operates.
  struct GroupFlow {
    double lift_gas = 0;
    Rates rates{};
  };

  /// Calls `f(group, the share of its time in which the well flows)` for each group above a well.
  template <class F>
  void for_groups_of(int well, const F& f) const {
    double share = field_.wells[well]->efficiency;
    for_each_ancestor(field_, field_.wells[well]->group, [&](int group) {
      f(group, share);
      share *= field_.groups[group]->efficiency;
    });
  }

  void book(int well, double lift_gas, const Rates& rates) {
    for_groups_of(well, [&](int group, double share) {
      groups_[group].lift_gas += share * lift_gas;
      for (int phase = 0; phase < phase_count; ++phase) groups_[group].rates[phase] += share * rates[phase];
    });
  }

  GroupFlow gain(int well, int place) const {
    const LiftCurve& curve = curves_[well];
    GroupFlow more{.lift_gas = curve.lift_gas[place] - curve.lift_gas[places_[well]]};
    for (int phase = 0; phase < phase_count; ++phase)
      more.rates[phase] = curve.rates[place][phase] - curve.rates[places_[well]][phase];
    return more;
  }

  void take(int well, int place) {
    const GroupFlow more = gain(well, place);
    book(well, more.lift_gas, more.rates);
    places_[well] = place;
  }

  /// Among the places before `end`. A well may need several increments before it gains anything.
  Move best_move(int well, int end) const {
    const LiftGasRules& rules = *field_.wells[well]->lift_gas;
    Move best{.gradient = -unlimited, .well = well, .place = places_[well]};
    for (int place = places_[well] + 1; place < end; ++place) {
      const GroupFlow more = gain(well, place);
      const double gradient = rules.weight * more.rates[oil] /
                              (more.lift_gas + rules.gas_weight * std::max(more.rates[gas], 0.0));
      if (gradient > best.gradient) best = {.gradient = gradient, .well = well, .place = place};
    }
    return best;
  }

  void start_flow(int well) {
    const std::vector<Rates>& rates = curves_[well].rates;
    const auto flowing = std::ranges::find_if(rates, [](const Rates& each) { return sum_of(each) > 0; });
    const int place = static_cast<int>(flowing - rates.begin());
    if (flowing != rates.end() && is_supplied(well, place)) take(well, place);
  }

  bool is_supplied(int well, int place) const {
    constexpr double slack = 1 + 1e-9;
    const GroupFlow more = gain(well, place);
    bool supplied = true;
    for_groups_of(well, [&](int group, double share) {
      const LiftGasLimits& limits = field_.groups[group]->lift_gas;
      const double lift_gas = groups_[group].lift_gas + share * more.lift_gas;
      const double produced = groups_[group].rates[gas] + share * more.rates[gas];
      supplied &= lift_gas <= slack * limits.supply && lift_gas + produced <= slack * limits.total_gas;
    });
    return supplied;
  }

  bool meets_a_target(int well) const {
    bool meets = false;
    for_groups_of(well, [&](int group, double) {
      for (const Control kind : {water_rate, oil_rate, gas_rate, liquid_rate}) {
        const std::optional<double> target = production_target(field_.groups[group]->production, kind);
        meets |= target && rate_of(kind, groups_[group].rates) >= *target;
      }
    });
    return meets;
  }

  const FieldState& field_;
  const std::vector<LiftCurve>& curves_;
  std::vector<int> places_;
  std::vector<GroupFlow> groups_;
};

}  // namespace

std::vector<int> share_lift_gas(const FieldState& field, const std::vector<LiftCurve>& curves) {
  return LiftSharing(field, curves).run();
}

}  // namespace fluvia::reservoir
