#include "cfd/output/walls.hpp"

#include <algorithm>

#include "cfd/output/surface.hpp"

namespace fluvia::cfd {
namespace {

/// A table that only the root holds.
std::optional<run::TableWriter> wall_table(const Scene& scene, const char* file,
                                           const std::vector<std::string>& columns) {
  if (!scene.share.ranks.root()) return std::nullopt;
  return scene.destination.whole_table(file, columns);
}

void write_wall_row(std::optional<run::TableWriter>& table, double time, const std::string& boundary,
                    std::span<const double> values) {
  if (!table) return;
  table->number(time).text(boundary);
  for (const double value : values) {
    if (std::isnan(value)) {
      table->text("");
    } else {
      table->number(value);
    }
  }
  table->end_row();
}

}  // namespace

void Walls::History::add(const std::array<double, columns>& row) {
  constexpr int most_rows = 2048;
  if (size() > 0 && row[end] <= at(size() - 1, end)) return;
  if (size() < 2 || at(size() - 1, samples) >= samples_in_a_row) {
    rows.insert(rows.end(), row.begin(), row.end());
  } else {
    const double share = (row[end] - at(size() - 1, end)) / (row[end] - at(size() - 2, end));
    const auto last = std::span(rows).last(columns);
    for (const Column column : {lift, drag}) last[column] += share * (row[column] - last[column]);
    last[samples] += row[samples];
    last[end] = row[end];
  }
  if (size() <= most_rows) return;
  const std::vector<double> finer = std::exchange(rows, {});
  samples_in_a_row *= 2;
  for (auto first = finer.begin(); first != finer.end(); first += columns)
    add({first[end], first[samples], first[lift], first[drag]});
}

std::vector<Interval> Walls::History::signal(Column column) const {
  std::vector<Interval> intervals;
  for (int row = 1; row < size(); ++row)
    intervals.push_back({at(row, end) - at(row - 1, end), at(row, column)});
  return intervals;
}

Walls::Walls(const Scene& scene) : scene_(scene), stream_(*scene.model.free_stream) {
  for (const ForceRequest& request : scene.model.requests.forces) {
    if (!scene.model.boundaries[request.boundary].is_wall() || histories_.contains(request.boundary))
      continue;
    History& history = histories_[request.boundary];
    scene.state.add("load_history_" + std::to_string(request.boundary), history.rows);
    scene.state.mark_as_later();
    scene.state.add_later("load_samples_" + std::to_string(request.boundary), history.samples_in_a_row, 1.0);
  }
}

std::array<double, 2> Walls::coefficients(const Point& force) const {
  const double unit = stream_.dynamic_pressure() * stream_.area;
  return {inner(force, stream_.lift_axis) / unit, inner(force, stream_.drag_axis()) / unit};
}

void Walls::record(int boundary, const Point& force) {
  if (!histories_.contains(boundary)) return;
  const auto [lift, drag] = coefficients(force);
  histories_[boundary].add({scene_.stepper.time(), 1, lift, drag});
}

Point Walls::write_profile(int boundary, std::optional<run::TableWriter>& table) {
  const Case& model = scene_.model;
  const bool slips = model.boundaries[boundary].kind == BoundaryKind::slip_wall;
  const Solver::Field field = slips ? Solver::Field::solution : Solver::Field::gradient;
  const double dynamic = stream_.dynamic_pressure();
  Point force{};
  std::vector<std::array<double, 6>> rows;
  scene_.solver.prepare(field, scene_.stepper.time());
  Surface(model, boundary)
      .visit(scene_.solver, field, [&](const Surface::Site& site, std::span<const double> row) {
        const Traction gas = traction_on(model, site.area, row);
        force = force + (gas.pressure - stream_.pressure) * site.area + gas.viscous_force;
        const Point normal = (1 / length(site.area)) * site.area;
        const Point shear =
            (1 / length(site.area)) * (gas.viscous_force - inner(gas.viscous_force, normal) * normal);
        const double friction = std::copysign(length(shear), inner(shear, stream_.velocity));
        const double y_plus = site.height * std::sqrt(length(shear) * gas.density) / gas.viscosity;
        rows.push_back({site.position[0], site.position[1], site.position[2],
                        (gas.pressure - stream_.pressure) / dynamic, slips ? NAN : friction / dynamic,
                        slips ? NAN : y_plus});
      });
  scene_.share.ranks.sum(force);
  rows = scene_.share.ranks.gather(std::move(rows));
  std::ranges::sort(rows, {}, [](const auto& row) { return Point{row[0], row[1], row[2]}; });
  for (const auto& row : rows)
    write_wall_row(table, scene_.stepper.time(), model.mesh.boundaries[boundary], row);
  return force;
}

std::vector<Walls::Load> Walls::write(bool steady) {
  const auto [profiles_file, loads_file, history_file] = wall_files;
  auto profiles = wall_table(scene_, profiles_file, {"t", "boundary", "x", "y", "z", "Cp", "Cf", "y_plus"});
  auto means =
      wall_table(scene_, loads_file, {"start", "boundary", "lift", "lift_interval", "drag", "drag_interval"});
  auto past = wall_table(scene_, history_file, {"t", "boundary", "lift", "drag"});
  std::vector<Load> loads;
  for (int boundary = 0; boundary < std::ssize(scene_.model.boundaries); ++boundary) {
    if (!scene_.model.boundaries[boundary].is_wall()) continue;
    const auto [lift, drag] = coefficients(write_profile(boundary, profiles));
    Load load{scene_.model.mesh.boundaries[boundary], scene_.stepper.time(), {lift, NAN}, {drag, NAN}};
    const History history = histories_.contains(boundary) ? histories_[boundary] : History{};
    for (int row = 1; row < history.size(); ++row) {
      write_wall_row(past, history.at(row, History::end), load.boundary,
                     std::array{history.at(row, History::lift), history.at(row, History::drag)});
    }
    if (!steady && history.size() > 1) {
      const std::vector<Interval> lifts = history.signal(History::lift);
      const std::vector<Interval> drags = history.signal(History::drag);
      const std::size_t transient = std::max(transient_of(lifts), transient_of(drags));
      load.start = history.at(static_cast<int>(transient), History::end);
      load.lift = estimate_mean(std::span(lifts).subspan(transient));
      load.drag = estimate_mean(std::span(drags).subspan(transient));
    }
    write_wall_row(means, load.start, load.boundary,
                   std::array{load.lift.mean, load.lift.half_width, load.drag.mean, load.drag.half_width});
    loads.push_back(load);
  }
  for (auto* table : {&profiles, &means, &past}) {
    if (*table) (*table)->flush();
  }
  return loads;
}

}  // namespace fluvia::cfd
