#include "reservoir/field/network.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::reservoir {

Network::Network(const FieldState& field, const Schedule& schedule)
    : field_(field),
      schedule_(schedule),
      node_of_group_(field.groups.size(), -1),
      node_of_well_(field.wells.size(), -1),
      has_tubing_(field.wells.size()) {
  if (field.network.empty()) return;
  for (int w = 0; w < std::ssize(field.wells); ++w) {
    const Well* const well = field.wells[w].get();
    if (well == nullptr || !well->producer || well->status != WellStatus::open) continue;
    has_tubing_[w] = !well->history && well->vfp_table != 0;
    for (int group = well->group; group >= 0 && node_of_well_[w] < 0; group = field.groups[group]->parent) {
      const std::string& name = schedule.group_names[group];
      node_of_well_[w] = add_node(name, 0);
      if (node_of_well_[w] >= 0 || !has_tubing_[w] || !field.network.contains(name)) continue;
      const NetworkNode& node = field.network.at(name);
      if (!node.has_pipe) continue;
      throw InputError(node.where,
                       fmt::format("the pipes from {}, which well {} feeds, reach no node of fixed pressure",
                                   name, schedule.well_names[w]));
    }
  }
  for (int group = 0; group < std::ssize(field.groups); ++group) {
    const auto number = numbers_.find(schedule.group_names[group]);
    if (number != numbers_.end()) node_of_group_[group] = number->second;
  }
}

int Network::add_node(const std::string& name, int depth) {
  if (numbers_.contains(name)) return numbers_.at(name);
  const auto found = field_.network.find(name);
  if (found == field_.network.end()) return -1;
  const NetworkNode& definition = found->second;
  if (depth > std::ssize(field_.network))
    throw InputError(definition.where, fmt::format("the pipes from {} lead back to it", name));

  const auto index = std::ranges::find(schedule_.group_names, name) - schedule_.group_names.begin();
  const Group* const group = index < std::ssize(field_.groups) ? field_.groups[index].get() : nullptr;
  Node node{.definition = &definition,
            .outlet = -1,
            .table = nullptr,
            .uptime = group != nullptr && group->efficiency_in_network ? group->efficiency : 1};
  if (!definition.fixed_pressure) {
    const bool follows_groups = definition.outlet.empty();
    if (!definition.has_pipe || (follows_groups && index == 0)) return -1;
    node.outlet =
        add_node(follows_groups ? schedule_.group_names[group->parent] : definition.outlet, depth + 1);
    if (node.outlet < 0) return -1;
    const auto table = field_.production_tables.find(definition.vfp_table);
    if (table != field_.production_tables.end()) {
      node.table = table->second.get();
    } else if (definition.vfp_table != 0) {
      throw InputError(definition.where,
                       fmt::format("the pipe from {} needs VFPPROD table {}, which has not been given", name,
                                   definition.vfp_table));
    }
  }
  nodes_.push_back(node);
  return numbers_[name] = static_cast<int>(nodes_.size()) - 1;
}

bool Network::limits_any() const {
  for (int well = 0; well < std::ssize(node_of_well_); ++well) {
    if (limits(well)) return true;
  }
  return false;
}

std::vector<double> Network::pressures(const std::vector<Delivery>& deliveries, const PipeModel& pipe) const {
  using enum NetworkNode::LiftGas;
  std::vector<Delivery> passing(nodes_.size());
  const auto add = [](Delivery& sum, const Delivery& part, double share) {
    for (int phase = 0; phase < phase_count; ++phase) sum.rates[phase] += share * part.rates[phase];
    sum.artificial_lift += share * part.artificial_lift;
  };
  for (int w = 0; w < std::ssize(deliveries); ++w) {
    const int node = node_of_well_[w];
    if (node < 0) continue;
    const Well& well = *field_.wells[w];
    Delivery delivery = deliveries[w];
    if (nodes_[node].definition->lift_gas == adds_to_flow) delivery.rates[gas] += delivery.lift_gas;
    add(passing[node], delivery, well.efficiency_in_network ? well.efficiency : 1);
  }
  for (int node = static_cast<int>(nodes_.size()) - 1; node >= 0; --node) {
    if (nodes_[node].outlet >= 0) add(passing[nodes_[node].outlet], passing[node], nodes_[node].uptime);
  }

  std::vector<double> pressures;
  for (const Node& node : nodes_) {
    const NetworkNode& definition = *node.definition;
    const Delivery& flow = passing[pressures.size()];
    double pressure = node.outlet < 0 ? *definition.fixed_pressure : pressures[node.outlet];
    if (node.table != nullptr) {
      const double lift = definition.lift_gas == lifts ? flow.artificial_lift : definition.artificial_lift;
      pressure = std::max(pipe(*node.table, flow.rates, pressure, lift), units::atmosphere);
    }
    pressures.push_back(pressure);
  }
  return pressures;
}

}  // namespace fluvia::reservoir
