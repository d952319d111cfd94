#pragma once

#include <algorithm>
#include <vector>

namespace fluvia::reservoir {

/// A tracer in one well. All that enters, from the surface or by cross-flow, mixes, and leaves as one stream.
struct WellboreMixing {
  struct Connection {
    int place;      ///< Of its cell, among the concentrations.
    double inflow;  ///< Of the carrier, from the cell into the well.
  };
  std::vector<Connection> connections;
  double injected_concentration = 0;

  /// Of the carrier, from the surface.
  double injection() const {
    double net = 0;
    for (const Connection& connection : connections) net -= connection.inflow;
    return std::max(net, 0.0);
  }

  /// Whether the carrier both enters from cells and leaves for others.
  bool has_cross_flow() const {
    return std::ranges::any_of(connections, [](const Connection& c) { return c.inflow > 0; }) &&
           std::ranges::any_of(connections, [](const Connection& c) { return c.inflow < 0; });
  }

  double concentration(const std::vector<double>& in_cells) const {
    double carrier = injection();
    double tracer = carrier * injected_concentration;
    for (const auto& [place, inflow] : connections) {
      if (inflow <= 0) continue;
      carrier += inflow;
      tracer += inflow * in_cells[place];
    }
    return carrier > 0 ? tracer / carrier : 0;
  }

  /// The tracer that reaches the surface, if cells have been given the concentration `mixed`.
  double production(const std::vector<double>& in_cells, double mixed) const {
    if (injection() > 0) return 0;
    double tracer = 0;
    for (const auto& [place, inflow] : connections) tracer += inflow * (inflow > 0 ? in_cells[place] : mixed);
    return tracer;
  }
};

}  // namespace fluvia::reservoir
