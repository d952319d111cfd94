#include "reservoir/field/group_allocation.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fluvia::reservoir {
namespace {

/// Rates here are averaged over time, as the field sees them.
class Allocation {
 public:
  Allocation(const FieldState& field, const GuideRates& guides, std::vector<Offer>& offers)
      : field_(field),
        guides_(guides),
        offers_(offers),
        subgroups_(field.groups.size()),
        wells_(field.groups.size()),
        efficiencies_(offers.size()) {
    for (int g = 1; g < std::ssize(field.groups); ++g) {
      if (field.groups[g]) subgroups_[field.groups[g]->parent].push_back(g);
    }
    for (int w = 0; w < std::ssize(offers); ++w) {
      if (!field.wells[w]) continue;
      wells_[field.wells[w]->group].push_back(w);
      efficiencies_[w] = field.wells[w]->efficiency * uptime(field, field.wells[w]->group);
    }
  }

  std::vector<std::optional<Control>> run() {
    // Sales move a limit on production, which may move the injection, and so the sales.
    constexpr int most_passes = 50;
    const std::vector<Offer> offered = offers_;
    meet_targets();
    for (int pass = 0; pass < most_passes && move_gas_limits(0); ++pass) {
      offers_ = offered;
      meet_targets();
    }
    return controls_;
  }

 private:
  /// The producers, or else the injectors of one phase.
  using Role = std::optional<Phase>;

  struct Member {
    int well;  ///< -1 for a group.
    int group;
    double rate;
    double guide;
  };

  /// A limit on a group's gas production that takes the deck's place, so that it sells this rate.
  struct SalesLimit {
    double production;
    double sales;
  };

  void meet_targets() {
    controls_.assign(field_.groups.size(), std::nullopt);
    limit_production(0);
    accounts_ = gas_accounts(field_, [&](int group) { return group_rate(group, {}, gas_rate); });
    // Targets in reservoir volumes count what the other phases inject, so those come first.
    for (const bool by_volume : {false, true}) {
      for (const Phase phase : {gas, oil, water}) limit_injection(0, phase, by_volume);
    }
  }

  /// What a group has to inject or sell.
  double available(int group, Control kind) const {
    const double produced = group_rate(group, {}, kind);
    return kind == gas_rate ? produced + accounts_[group].imported - accounts_[group].consumed : produced;
  }

  /// Returns whether a limit at or below a group has moved.
  bool move_gas_limits(int group) {
    bool moved = false;
    for (const int below : subgroups_[group]) moved |= move_gas_limits(below);
    const std::optional<GasSales>& sales = field_.groups[group]->gas_sales;
    if (moved || !sales) return moved;
    const double share = uptime(field_, group);
    const double produced = group_rate(group, {}, gas_rate);
    const double sold = available(group, gas_rate) - group_rate(group, gas, gas_rate);
    const bool is_held = controls_[group] == gas_rate;
    double wanted = sold;
    if (sales_limits_.contains(group)) {
      if (is_held) wanted = sales_limits_.at(group).sales;
    } else if (sales->cut_rate && sold > share * sales->greatest) {
      wanted = share * sales->target;
    } else if (is_held && sold < share * sales->least) {
      wanted = share * sales->least;
    }
    if (std::abs(wanted - sold) <= 1e-9 * produced) return false;
    sales_limits_[group] = {.production = std::max(produced + wanted - sold, 0.0), .sales = wanted};
    return true;
  }

  double production_limit(int group, Control kind) const {
    if (kind == gas_rate && sales_limits_.contains(group)) return sales_limits_.at(group).production;
    const std::optional<double> target = production_target(field_.groups[group]->production, kind);
    return target ? uptime(field_, group) * *target : unlimited;
  }

  bool plays(int w, Role role) const {
    const Well& well = *field_.wells[w];
    return well.producer ? !role : role == well.phase;
  }

  double well_rate(int w, Control kind) const {
    return efficiencies_[w] * rate_of(kind, offers_[w].rates, offers_[w].voidage);
  }

  double group_rate(int group, Role role, Control kind) const {
    double rate = 0;
    for (const int w : wells_[group]) rate += plays(w, role) ? well_rate(w, kind) : 0;
    for (const int below : subgroups_[group]) rate += group_rate(below, role, kind);
    return rate;
  }

  void limit_production(int group) {
    for (const int below : subgroups_[group]) limit_production(below);
    for (std::size_t pass = 0; pass < rate_controls.size(); ++pass) {
      std::optional<Control> worst;
      double least_allowed = 1 - 1e-9;
      for (const Control kind : rate_controls) {
        const double allowed = production_limit(group, kind) / group_rate(group, {}, kind);
        if (!(allowed >= 0 && allowed < least_allowed)) continue;
        least_allowed = allowed;
        worst = kind;
      }
      if (!worst) return;
      cut(group, {}, *worst, production_limit(group, *worst));
      controls_[group] = worst;
    }
  }

  void limit_injection(int group, Phase phase, bool by_volume) {
    for (const int below : subgroups_[group]) limit_injection(below, phase, by_volume);
    const GroupInjection& injection = field_.groups[group]->injection[phase];
    const std::optional<GasSales>& sales = field_.groups[group]->gas_sales;
    const bool sells = sales && phase == gas && !by_volume;
    if (!injection.active && !sells) return;
    const Control kind = by_volume ? reservoir_rate : static_cast<Control>(phase);
    const int source = by_volume ? injection.voidage_group : injection.reinjection_group;
    const auto& fraction = by_volume ? injection.voidage_fraction : injection.reinjection_fraction;
    double target = uptime(field_, group) *
                    (by_volume ? injection.reservoir_rate : injection.surface_rate).value_or(unlimited);
    if (fraction) target = std::min(target, *fraction * available(source < 0 ? group : source, kind));
    if (sells) target = std::min(target, available(group, kind) - uptime(field_, group) * sales->target);
    for (const Phase other : {water, oil, gas})
      target -= by_volume && other != phase ? group_rate(group, other, kind) : 0;
    if (group_rate(group, phase, kind) > target) cut(group, phase, kind, target);
  }

  /// Lists those that share a group's target, and returns the rate of those that do not respond.
  double gather(int group, Role role, Control kind, std::vector<Member>& members) const {
    double fixed = 0;
    for (const int w : wells_[group]) {
      if (!plays(w, role)) continue;
      const Well& well = *field_.wells[w];
      const double rate = well_rate(w, kind);
      const std::optional<Guide> guide = guides_.of_well(field_, w);
      const double value = guide ? converted(guide->value, rate, well_rate(w, guide->kind))
                                 : rate_of(kind, offers_[w].potential, offers_[w].voidage);
      if (well.available_to_group && rate > 0) {
        members.push_back({w, -1, rate, well.guide_rate_scale * value});
      } else {
        fixed += rate;
      }
    }
    for (const int below : subgroups_[group]) {
      const Group& subgroup = *field_.groups[below];
      const double rate = group_rate(below, role, kind);
      const std::optional<double> guide =
          role ? subgroup.injection[*role].guide_rate : producing_guide(below, rate);
      if (!(role ? subgroup.injection[*role].responds_to_parent : subgroup.production.responds_to_parent)) {
        fixed += rate;
      } else if (!guide) {
        fixed += gather(below, role, kind, members);
      } else if (rate > 0) {
        members.push_back({-1, below, rate, *guide});
      }
    }
    return fixed;
  }

  /// A group's guide rate, in the kind of which it produces `rate`.
  std::optional<double> producing_guide(int group, double rate) const {
    const std::optional<Guide> guide = guides_.of_group(field_, group);
    if (!guide) return std::nullopt;
    return converted(guide->value, rate, group_rate(group, {}, guide->kind));
  }

  static double converted(double guide, double rate, double guided_rate) {
    return guided_rate > 0 ? guide * rate / guided_rate : 0;
  }

  void cut(int group, Role role, Control kind, double target) {
    std::vector<Member> members;
    double left = std::max(target - gather(group, role, kind, members), 0.0);
    // Members without a guide rate get what the others cannot deliver.
    for (Member& member : members) member.guide = std::max(member.guide, 1e-12 * member.rate);
    std::ranges::stable_sort(members, {}, [](const Member& member) { return member.rate / member.guide; });
    std::vector<double> guides_left(members.size() + 1);
    for (std::size_t k = members.size(); k > 0; --k)
      guides_left[k - 1] = guides_left[k] + members[k - 1].guide;
    for (std::size_t k = 0; k < members.size(); ++k) {
      const Member& member = members[k];
      const double share = std::min(member.rate, left * (member.guide / guides_left[k]));
      left -= share;
      if (share == member.rate) continue;
      if (member.well < 0) {
        cut(member.group, role, kind, share);
        if (!role) controls_[member.group] = group_share;
        continue;
      }
      for (double& rate : offers_[member.well].rates) rate *= share / member.rate;
      offers_[member.well].cut_for = kind;
    }
  }

  const FieldState& field_;
  const GuideRates& guides_;
  std::vector<Offer>& offers_;
  std::vector<std::vector<int>> subgroups_;
  std::vector<std::vector<int>> wells_;
  std::vector<double> efficiencies_;
  std::vector<std::optional<Control>> controls_;
  std::vector<GasAccount> accounts_;
  std::map<int, SalesLimit> sales_limits_;
};

}  // namespace

bool has_group_targets(const FieldState& field) {
  return std::ranges::any_of(field.groups, [](const auto& group) {
    return group && (group->gas_sales || std::ranges::any_of(group->injection, &GroupInjection::active) ||
                     std::ranges::any_of(rate_controls, [&](Control kind) {
                       return production_target(group->production, kind).has_value();
                     }));
  });
}

std::vector<std::optional<Control>> allocate(const FieldState& field, const GuideRates& guides,
                                             std::vector<Offer>& offers) {
  return Allocation(field, guides, offers).run();
}

}  // namespace fluvia::reservoir
