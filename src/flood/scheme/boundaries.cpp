#include "flood/scheme/boundaries.hpp"

#include <algorithm>

#include "flood/input/outlet_slope.hpp"

namespace fluvia::flood {
namespace {

/// The level at which the sum over the strips of width times depth, or times depth^1.5, is `total`. Both are
/// convex, so Newton's method falls to it from the level that the lowest strip would need alone.
double level_for(double total, bool weir, const std::vector<Strip>& strips) {
  const Strip& lowest = *std::ranges::min_element(strips, {}, &Strip::bed);
  double level = lowest.bed + std::pow(total / lowest.width, weir ? 2. / 3 : 1);
  for (int iteration = 0; iteration < 50; ++iteration) {
    double sum = 0;
    double slope = 0;
    for (const Strip& strip : strips) {
      const double depth = level - strip.bed;
      if (depth <= 0) continue;
      const double width = weir ? strip.width * std::sqrt(depth) : strip.width;
      sum += width * depth;
      slope += weir ? 1.5 * width : width;
    }
    if (sum <= total * (1 + 1e-6)) break;
    level -= (sum - total) / slope;
  }
  return level;
}

std::vector<int> leaders_of(const Terrain& terrain, const std::vector<Face>& faces) {
  std::map<int, int> last_face;
  std::vector<int> leaders(faces.size());
  for (int k = static_cast<int>(faces.size()); k-- > 0;) {
    const int outside = terrain.grid ? terrain.beyond(faces[k]) : -1;
    leaders[k] = outside < 0 ? k : last_face.emplace(outside, k).first->second;
  }
  return leaders;
}

}  // namespace

Boundaries::Part Boundaries::measure(const Case& model, const Boundary& boundary, int first_slot) {
  const Terrain& terrain = model.terrain;
  Part part{.boundary = boundary, .first_slot = first_slot, .kind = boundary.kind};
  std::vector<double> sills;
  for (const Face& face : boundary.faces) {
    part.beds.push_back(terrain.bed[face.cell]);
    for (const Strip& strip : model.strips(face)) {
      sills.push_back(model.subgrid ? strip.bed : terrain.bed_at(face));
      part.strips.push_back(strip);
      part.face_of_strip.push_back(static_cast<int>(part.lengths.size()));
    }
    part.lengths.push_back(terrain.length(face));
    part.normals.push_back(terrain.normal(face));
    part.roughness.push_back(model.manning[face.cell]);
    part.length += part.lengths.back();
    part.narrowness = std::max(part.narrowness, terrain.narrowness(face.cell));
  }
  part.leaders = leaders_of(terrain, boundary.faces);
  part.lowest = std::ranges::min(part.strips, {}, &Strip::bed).bed;
  const auto [lowest_sill, highest_sill] = std::ranges::minmax(sills);
  const bool overfall = boundary.value.highest(model.start, model.end) <= 0;
  if (boundary.kind == BoundaryKind::depth && !overfall && highest_sill - lowest_sill > dry_depth<double>()) {
    part.kind = BoundaryKind::level;
    part.base = lowest_sill;
  }
  part.sent.resize(1 + model.solutes.size(), NAN);
  return part;
}

Boundaries::Boundaries(const Case& model, double datum, const Layout& layout, const Reals& reals,
                       const device::Kernel<PickCells>& pick)
    : model_(model), gravity_(model.gravity), datum_(datum) {
  std::vector<int> kinds = {static_cast<int>(BoundaryKind::wall)};
  for (const Boundary& boundary : model.boundaries) {
    Part part = measure(model, boundary, static_cast<int>(kinds.size()));
    const bool rated = part.kind == BoundaryKind::rating;
    const BoundaryKind for_rating = model.subgrid ? BoundaryKind::discharge : BoundaryKind::normal_flow;
    kinds.resize(kinds.size() + boundary.faces.size(), static_cast<int>(rated ? for_rating : part.kind));
    const bool uneven = model.subgrid || std::ranges::max(part.beds) > part.lowest;
    const bool held = part.kind == BoundaryKind::level && boundary.faces.size() > 1 && !model.subgrid;
    if (rated || held || (part.kind == BoundaryKind::discharge && uneven)) {
      std::vector<int> cells;
      for (const Face& face : boundary.faces) cells.push_back(face.cell);
      part.cells.emplace(cells, layout, reals, pick);
    }
    parts_.push_back(std::move(part));
  }
  kinds_ = {reals.device, kinds};
  values_ = reals.zeros(kinds.size());
  speeds_ = reals.zeros(kinds.size());
  concentrations_ = reals.zeros(kinds.size() * model.solutes.size());
  for (const Part& part : parts_) {
    if (part.kind == BoundaryKind::outflow) set_up_outflow(model, part);
  }
}

/// Where there is friction and the ground falls towards a face, the water leaves at its normal depth.
/// Elsewhere there is no such depth, and the water far beyond stays as it was at the start.
void Boundaries::set_up_outflow(const Case& model, const Part& part) {
  const Terrain& terrain = model.terrain;
  std::vector<int> kinds;
  std::vector<double> values, speeds;
  for (std::size_t k = 0; k < part.beds.size(); ++k) {
    const Face& face = part.boundary.faces[k];
    const double slope = outlet_slope(model, part.boundary, face);
    const double depth = model.pool(face.cell, model.depth[face.cell]).height;
    const double far_level =
        depth > dry_depth<double>() ? terrain.bed[face.cell] + depth - datum_ : no_crest<double>();
    kinds.push_back(static_cast<int>(slope > 0 ? BoundaryKind::normal_flow : BoundaryKind::outflow));
    // The tables of sub-grid terrain hold the roughness.
    const double drive = model.subgrid ? slope : slope / square(part.roughness[k]);
    values.push_back(slope > 0 ? drive : far_level);
    speeds.push_back(std::max(dot({model.u[face.cell], model.v[face.cell]}, part.normals[k]), 0.0));
  }
  kinds_.upload(kinds, part.first_slot);
  values_.upload(values, part.first_slot);
  speeds_.upload(speeds, part.first_slot);
}

bool Boundaries::hold_depths_on_every_face() {
  bool changed = false;
  for (Part& part : parts_) {
    if (part.kind == part.boundary.kind) continue;
    part.kind = BoundaryKind::depth;
    part.cells.reset();
    kinds_.upload(std::vector(part.beds.size(), static_cast<int>(part.kind)), part.first_slot);
    changed = true;
  }
  return changed;
}

double Boundaries::critical_level(const Part& part, double discharge) const {
  const double total = std::abs(discharge) / std::sqrt(gravity_);
  if (!part.cells) return part.lowest + std::pow(total / part.length, 2. / 3);
  return level_for(total, true, part.strips);
}

double Boundaries::courant_rate(double from, double to) const {
  double rate = 0;
  for (const Part& part : parts_) {
    const TimeSeries& value = part.boundary.value;
    double depth = 0;
    if (part.kind == BoundaryKind::depth) depth = value.highest(from, to);
    if (part.kind == BoundaryKind::level) depth = part.base + value.highest(from, to) - part.lowest;
    if (part.boundary.kind == BoundaryKind::discharge && value.highest(from, to) > 0) {
      depth = critical_level(part, value.highest(from, to)) - part.lowest;
    }
    rate = std::max(rate, part.narrowness * std::sqrt(gravity_ * std::max(depth, 0.0)));
  }
  return rate;
}

std::vector<double> Boundaries::heights(const Part& part, const RealView& depth) const {
  std::vector<double> found = (*part.cells)(depth);
  for (std::size_t k = 0; k < found.size(); ++k)
    found[k] = model_.pool(part.boundary.faces[k].cell, found[k]).height;
  return found;
}

/// A discharge is shared as over a weir, by depth^1.5 below one level: that which the water along the
/// boundary would settle to, or the critical level if that is higher. So it enters in the channel.
std::vector<double> Boundaries::unit_discharges(const Part& part, double discharge,
                                                const RealView& depth) const {
  const std::vector<double> height = heights(part, depth);
  double section = 0;
  for (std::size_t s = 0; s < part.strips.size(); ++s) {
    const int k = part.face_of_strip[s];
    section += std::max(height[k] - (part.strips[s].bed - part.beds[k]), 0.0) * part.strips[s].width;
  }
  const double level = std::max({level_for(section, false, part.strips), critical_level(part, discharge),
                                 part.lowest + dry_depth<double>()});
  std::vector<double> shares(height.size()), lengths(height.size());
  double total = 0;
  for (std::size_t s = 0; s < part.strips.size(); ++s) {
    const double head = std::max(level - part.strips[s].bed, 0.0);
    const double share = head * std::sqrt(head) * part.strips[s].width;
    shares[part.leaders[part.face_of_strip[s]]] += share;
    total += share;
  }
  for (std::size_t k = 0; k < shares.size(); ++k) lengths[part.leaders[k]] += part.lengths[k];
  for (std::size_t k = 0; k < shares.size(); ++k) shares[k] *= discharge / (total * nonzero(lengths[k]));
  return shares;
}

/// A rating curve gives the discharge for the mean level along the boundary. Over sub-grid terrain that is
/// withdrawn. Elsewhere each face gets the slope at which its normal flow is its share, by Manning's formula.
std::vector<double> Boundaries::rated_values(const Part& part, const Flow& flow) const {
  const std::vector<double> height = heights(part, flow.depth);
  const bool rough = std::ranges::min(part.roughness) > 0;
  std::vector<double> ease(height.size());
  double area = 0;
  double moment = 0;
  double conveyance = 0;
  for (std::size_t s = 0; s < part.strips.size(); ++s) {
    const int k = part.face_of_strip[s];
    const double depth = std::max(height[k] - (part.strips[s].bed - part.beds[k]), 0.0);
    ease[k] = std::cbrt(square(depth)) / (rough ? part.roughness[k] : 1);
    area += depth * part.strips[s].width;
    moment += depth * part.strips[s].width * (part.beds[k] - part.lowest + height[k]);
    conveyance += ease[k] * depth * part.strips[s].width;
  }
  const double discharge = part.boundary.rating.at(part.lowest + moment / nonzero(area));
  if (model_.subgrid) return unit_discharges(part, -discharge, flow.depth);
  const std::vector<double> u = (*part.cells)(flow.u);
  const std::vector<double> v = (*part.cells)(flow.v);
  std::vector<double> drives(height.size());
  for (std::size_t k = 0; k < drives.size(); ++k) {
    const double speed =
        std::min(ease[k] * discharge / nonzero(conveyance), 2 * std::sqrt(gravity_ * height[k]));
    drives[k] =
        speed * std::hypot(speed, cross({u[k], v[k]}, part.normals[k])) * manning_resistance(height[k], 1.0);
  }
  return drives;
}

/// A level alone does not say where across a section the water enters, and a jet that it supplied with any
/// velocity head would feed itself. So each face is given the head of its share of the inflow, by Manning's
/// formula. Water that enters faster gains the rest of its speed by falling below the level.
std::vector<double> Boundaries::held_levels(const Part& part, double level, const Flow& flow) const {
  const std::vector<double> u = (*part.cells)(flow.u);
  const std::vector<double> v = (*part.cells)(flow.v);
  const bool rough = std::ranges::min(part.roughness) > 0;
  std::vector<double> entering(u.size()), ease(u.size());
  double inflow = 0;
  double conveyance = 0;
  for (std::size_t k = 0; k < u.size(); ++k) {
    const double depth = std::max(level - part.beds[k], 0.0);
    entering[k] = std::clamp(-dot({u[k], v[k]}, part.normals[k]), 0.0, std::sqrt(gravity_ * depth));
    ease[k] = rough ? std::cbrt(square(depth)) / part.roughness[k] : 1;
    inflow += entering[k] * depth * part.lengths[k];
    conveyance += ease[k] * depth * part.lengths[k];
  }
  std::vector<double> levels(u.size(), level - datum_);
  for (std::size_t k = 0; k < u.size() && inflow > 0; ++k) {
    const double due = ease[k] * inflow / conveyance;
    levels[k] -= std::max(square(entering[k]) - square(due), 0.0) / (2 * gravity_);
  }
  return levels;
}

void Boundaries::prepare(double from, double to, Step& step) {
  for (Part& part : parts_) {
    const Boundary& boundary = part.boundary;
    const auto send = [&](device::RealBuffer& buffer, std::size_t index, double& sent, double value) {
      if (std::exchange(sent, value) == value) return;
      buffer.upload(std::vector(part.beds.size(), value), index * values_.size() + part.first_slot);
    };
    const double value = boundary.value.mean(from, to);
    if (part.kind == BoundaryKind::discharge) discharged_ += std::max(value, 0.0) * (to - from);
    if (part.kind == BoundaryKind::rating) {
      values_.upload(rated_values(part, step.from), part.first_slot);
    } else if (part.kind == BoundaryKind::discharge && part.cells) {
      values_.upload(unit_discharges(part, value, step.from.depth), part.first_slot);
    } else if (part.kind == BoundaryKind::discharge) {
      send(values_, 0, part.sent[0], value / part.length);
    } else if (part.kind == BoundaryKind::level && part.cells) {
      values_.upload(held_levels(part, part.base + value, step.from), part.first_slot);
    } else if (part.kind == BoundaryKind::level) {
      send(values_, 0, part.sent[0], part.base + value - datum_);
    } else if (part.kind == BoundaryKind::depth) {
      send(values_, 0, part.sent[0], value);
    }
    for (std::size_t s = 0; s < boundary.concentrations.size(); ++s) {
      send(concentrations_, s, part.sent[1 + s], boundary.concentrations[s].mean(from, to));
    }
  }
  step.boundary_kinds = kinds_;
  step.boundary_values = values_;
  step.boundary_speeds = speeds_;
}

}  // namespace fluvia::flood
