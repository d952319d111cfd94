#include "flood/scheme/boundaries.hpp"

#include <algorithm>

namespace fluvia::flood {
namespace {

/// The level at which the sum over the faces of length times depth, or times depth^1.5, is `total`. Both are
/// convex, so Newton's method falls to it from the level that the lowest face would need alone.
double level_for(double total, bool weir, const std::vector<double>& beds,
                 const std::vector<double>& lengths) {
  const auto lowest = std::ranges::min_element(beds) - beds.begin();
  double level = beds[lowest] + std::pow(total / lengths[lowest], weir ? 2. / 3 : 1);
  for (int iteration = 0; iteration < 50; ++iteration) {
    double sum = 0;
    double slope = 0;
    for (std::size_t k = 0; k < beds.size(); ++k) {
      const double depth = level - beds[k];
      if (depth <= 0) continue;
      const double width = weir ? lengths[k] * std::sqrt(depth) : lengths[k];
      sum += width * depth;
      slope += weir ? 1.5 * width : width;
    }
    if (sum <= total * (1 + 1e-6)) break;
    level -= (sum - total) / slope;
  }
  return level;
}

}  // namespace

Boundaries::Boundaries(const Case& model, double datum, const Layout& layout, const Reals& reals,
                       const device::Kernel<PickCells>& pick)
    : gravity_(model.gravity), datum_(datum) {
  const Terrain& terrain = model.terrain;
  std::vector<int> kinds = {static_cast<int>(BoundaryKind::wall)};
  for (const Boundary& boundary : model.boundaries) {
    Part part{boundary, static_cast<int>(kinds.size())};
    std::vector<int> cells;
    for (const Face& face : boundary.faces) {
      kinds.push_back(static_cast<int>(boundary.kind));
      cells.push_back(face.cell);
      part.beds.push_back(terrain.bed[face.cell]);
      part.lengths.push_back(terrain.length(face));
      part.length += part.lengths.back();
      part.narrowness = std::max(part.narrowness, terrain.narrowness(face.cell));
      part.lowest = std::min(part.lowest, part.beds.back());
    }
    if (boundary.kind == BoundaryKind::discharge && std::ranges::max(part.beds) > part.lowest) {
      part.depths.emplace(cells, layout, reals, pick);
    }
    part.sent.resize(1 + model.solutes.size(), NAN);
    parts_.push_back(std::move(part));
  }
  kinds_ = {reals.device, kinds};
  values_ = reals.zeros(kinds.size());
  concentrations_ = reals.zeros(kinds.size() * model.solutes.size());
}

double Boundaries::critical_level(const Part& part, double discharge) const {
  const double total = std::abs(discharge) / std::sqrt(gravity_);
  if (!part.depths) return part.lowest + std::pow(total / part.length, 2. / 3);
  return level_for(total, true, part.beds, part.lengths);
}

double Boundaries::courant_rate(double from, double to) const {
  double rate = 0;
  for (const Part& part : parts_) {
    const TimeSeries& value = part.boundary.value;
    double depth = 0;
    if (part.boundary.kind == BoundaryKind::depth) depth = value.highest(from, to);
    if (part.boundary.kind == BoundaryKind::level) depth = value.highest(from, to) - part.lowest;
    if (part.boundary.kind == BoundaryKind::discharge && value.highest(from, to) > 0) {
      depth = critical_level(part, value.highest(from, to)) - part.lowest;
    }
    rate = std::max(rate, part.narrowness * std::sqrt(gravity_ * std::max(depth, 0.0)));
  }
  return rate;
}

/// A discharge is shared as over a weir, by depth^1.5 below one level: that which the water along the
/// boundary would settle to, or the critical level if that is higher. So it enters in the channel.
std::vector<double> Boundaries::unit_discharges(const Part& part, double discharge,
                                                const RealView& depth) const {
  std::vector<double> shares = (*part.depths)(depth);
  double section = 0;
  for (std::size_t k = 0; k < shares.size(); ++k) section += shares[k] * part.lengths[k];
  const double level = std::max({level_for(section, false, part.beds, part.lengths),
                                 critical_level(part, discharge), part.lowest + dry_depth<double>()});
  double total = 0;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    const double head = std::max(level - part.beds[k], 0.0);
    shares[k] = head * std::sqrt(head);
    total += shares[k] * part.lengths[k];
  }
  for (double& share : shares) share *= discharge / total;
  return shares;
}

void Boundaries::prepare(double from, double to, Step& step) {
  for (Part& part : parts_) {
    const Boundary& boundary = part.boundary;
    const auto send = [&](device::RealBuffer& buffer, std::size_t index, double& sent, double value) {
      if (std::exchange(sent, value) == value) return;
      buffer.upload(std::vector(part.beds.size(), value), index * values_.size() + part.first_slot);
    };
    const double value = boundary.value.mean(from, to);
    if (part.depths) {
      values_.upload(unit_discharges(part, value, step.from.depth), part.first_slot);
    } else if (boundary.kind == BoundaryKind::discharge) {
      send(values_, 0, part.sent[0], value / part.length);
    } else {
      send(values_, 0, part.sent[0], boundary.kind == BoundaryKind::level ? value - datum_ : value);
    }
    for (std::size_t s = 0; s < boundary.concentrations.size(); ++s) {
      send(concentrations_, s, part.sent[1 + s], boundary.concentrations[s].mean(from, to));
    }
  }
  step.boundary_kinds = kinds_;
  step.boundary_values = values_;
}

}  // namespace fluvia::flood
