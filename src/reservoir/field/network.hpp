#pragma once

#include <functional>
#include <vector>

#include "reservoir/field/rates.hpp"

namespace fluvia::reservoir {

/// What a producer sends into the network while it flows.
struct Delivery {
  Rates rates{};
  double lift_gas = 0;
  double artificial_lift = 0;
};

/// The pressure at the inlet of a pipe, by its VFP table.
using PipeModel = std::function<double(const VfpTable& table, const Rates& rates, double outlet_pressure,
                                       double artificial_lift)>;

/// The trees of pipes that lead from groups of producers to nodes of fixed pressure. A well feeds the node of
/// its group, or of the nearest group above that is one.
class Network {
 public:
  /// Both must outlive this. Throws InputError if a producer's pipes end nowhere or lack their table.
  Network(const FieldState& field, const Schedule& schedule);

  /// Whether the network gives a well its limit on the tubing-head pressure.
  bool limits(int well) const { return node_of_well_[well] >= 0 && has_tubing_[well]; }
  bool limits_any() const;

  /// The pressure of each node, given a delivery for each well.
  std::vector<double> pressures(const std::vector<Delivery>& deliveries, const PipeModel& pipe) const;
  int node_of_well(int well) const { return node_of_well_[well]; }
  /// -1 if the group is no node, or none that leads to a terminal.
  int node_of_group(int group) const { return node_of_group_[group]; }

 private:
  struct Node {
    const NetworkNode* definition;
    int outlet;  ///< An earlier node, or -1 at a terminal.
    const VfpTable* table;
    double uptime;
  };

  /// Returns its number, or -1 if no terminal lies beyond it.
  int add_node(const std::string& name, int depth);

  const FieldState& field_;
  const Schedule& schedule_;
  std::vector<Node> nodes_;
  std::map<std::string, int> numbers_;
  std::vector<int> node_of_group_;
  std::vector<int> node_of_well_;
  std::vector<bool> has_tubing_;
};

}  // namespace fluvia::reservoir
