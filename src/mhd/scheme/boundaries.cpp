#include <bit>

#include "mhd/scheme/kernel_set.hpp"

namespace fluvia::mhd {
namespace {

Source source_of(const Axis& along, int end) {
  switch (along.ends[end]) {
    case Boundary::periodic: return Source::opposite;
    case Boundary::reflecting: return Source::mirrored;
    case Boundary::axis: return along.crosses ? Source::across : Source::mirrored;
    default: return Source::nearest;
  }
}

/// Whether the ghosts have values of their own.
bool is_given(Boundary boundary) { return boundary == Boundary::fixed || boundary == Boundary::formulas; }

}  // namespace

void Solver::fill_ghosts(int axis, RealView values, std::array<GhostRule, 2> rules, unsigned planes) {
  if (!model_.axes[axis].active() || planes == 0 || layout_.empty()) return;
  await_ghosts();
  for (int end = 0; end < 2; ++end) {
    if (layout_.has_neighbour(axis, end)) rules[end].source = Source::none;
  }
  const auto acts = [](const GhostRule& rule) { return rule.source != Source::none && rule.planes != 0; };
  if (acts(rules[0]) || acts(rules[1])) {
    const auto [teams, arguments] = layout_.ghost_fill(axis, values, rules[0], rules[1]);
    kernels_->fill_ghosts(teams, arguments);
  }
  if (!layout_.cut(axis)) return;
  const int size = layout_.lattice().plane;
  std::vector<comm::Planes> runs;
  while (planes != 0) {
    const int first = std::countr_zero(planes);
    const int count = std::countr_one(planes >> first);
    runs.emplace_back(values, static_cast<int>(marks_.element_bytes()), count, size, first * size);
    planes &= ~0U << (first + count);
  }
  halos_[axis].start(runs);
  travelling_ = axis;
}

void Solver::await_ghosts() const {
  if (travelling_ >= 0) halos_[std::exchange(travelling_, -1)].finish();
}

void Solver::wrap(int axis, RealView values, unsigned planes) {
  const GhostRule rule{model_.axes[axis].periodic() ? Source::opposite : Source::none, planes, 0};
  fill_ghosts(axis, values, {rule, rule}, planes);
}

void Solver::fill_primitive_ghosts() {
  for (const int axis : axes_) {
    const auto rule = [&](int end) {
      const Boundary boundary = model_.axes[axis].ends[end];
      const unsigned planes = is_given(boundary) ? 0 : (1U << primitive_planes) - 1;
      const unsigned normal = 1U << axis;
      const unsigned odd_field = (threaded_walls_ & side_bit(axis, end)) != 0 ? all_axes ^ normal : normal;
      const Source source = source_of(model_.axes[axis], end);
      return GhostRule{source, planes,
                       source >= Source::mirrored ? normal << motion_plane | odd_field << field_plane : 0};
    };
    for (int end = 0; end < 2; ++end) fill_from_formulas(axis, end);
    const unsigned scalars = (1U << model_.scalars.size()) - 1;
    const auto scalar_rule = [&](int end) {
      return GhostRule{rule(end).source, rule(end).planes == 0 ? 0 : scalars, 0};
    };
    fill_ghosts(axis, scalars_, {scalar_rule(0), scalar_rule(1)}, scalars);
    fill_ghosts(axis, primitives_, {rule(0), rule(1)}, (1U << primitive_planes) - 1);
  }
}

void Solver::fill_face_ghosts() {
  for (const int axis : axes_) {
    unsigned fields = 0;
    unsigned drifts = 0;
    unsigned speeds = 0;
    for (int turn = 1; turn <= 2; ++turn) {
      const int other = (axis + turn) % 3;
      if (!model_.axes[other].active()) continue;
      fields |= 1U << (other * face_planes + normal_field_plane);
      drifts |= 1U << (other * face_planes + drift_plane + 2 - turn);
      speeds |= 3U << (other * face_planes + forward_plane);
    }
    const auto rule = [&](int end) {
      const Boundary boundary = model_.axes[axis].ends[end];
      // The volume element, which these fields carry, goes smoothly through zero at the polar axis.
      const bool odd_field = boundary == Boundary::axis || (threaded_walls_ & side_bit(axis, end)) != 0;
      const Source source = source_of(model_.axes[axis], end);
      return GhostRule{source, is_given(boundary) ? speeds : fields | drifts | speeds,
                       source >= Source::mirrored ? drifts | (odd_field ? fields : 0) : 0};
    };
    for (int end = 0; end < 2; ++end) average_ghost_faces(axis, end);
    fill_ghosts(axis, faces_, {rule(0), rule(1)}, fields | drifts | speeds);
  }
}

void Solver::fill_sharpening_ghosts() {
  for (const int axis : axes_) {
    unsigned planes = 0;
    for (int turn = 1; turn <= 2; ++turn) {
      if (const int other = (axis + turn) % 3; model_.axes[other].active())
        planes |= 1U << (2 * other + 2 - turn);
    }
    // A conducting wall has no electric field along it.
    const auto rule = [&](int end) {
      const bool conducts =
          model_.axes[axis].ends[end] == Boundary::reflecting && (threaded_walls_ & side_bit(axis, end)) == 0;
      return GhostRule{source_of(model_.axes[axis], end), planes, conducts ? planes : 0};
    };
    fill_ghosts(axis, sharpening_, {rule(0), rule(1)}, planes);
  }
}

bool Solver::has_formulas(int axis, int end) const {
  return model_.axes[axis].ends[end] == Boundary::formulas && layout_.reaches(axis, end);
}

void Solver::fill_from_formulas(int axis, int end) {
  if (!has_formulas(axis, end)) return;
  await_ghosts();
  FillFromFormulas layer{.box = layout_.cells(),
                         .gas = gas_,
                         .time = stage_time_,
                         .side = 2 * axis + end,
                         .primitives = primitives_,
                         .scalars = scalars_,
                         .tally = tally_};
  Lattice lattice = layout_.lattice();
  for (int other = 0; other < 3; ++other) {
    layer.rim[other] = other != axis && model_.axes[other].active() ? ghost_layers : 0;
    layer.box.extent[other] = other == axis ? 1 : lattice.cells[other] + 2 * layer.rim[other];
    lattice = shifted(lattice, other, -layer.rim[other]);
  }
  for (int depth = 0; depth < ghost_layers; ++depth) {
    layer.lattice = shifted(lattice, axis, end == 0 ? -1 - depth : lattice.cells[axis] + depth);
    layer.to_image = (end == 0 ? 1 : -1) * (2 * depth + 1);
    (*kernels_->fill_from_formulas)(layer.box.items(), layer);
  }
}

void Solver::average_ghost_faces(int axis, int end) {
  if (!has_formulas(axis, end)) return;
  await_ghosts();
  const Lattice lattice =
      shifted(layout_.lattice(), axis, end == 0 ? -ghost_layers : layout_.lattice().cells[axis]);
  for (int other = 0; other < 3; ++other) {
    if (other == axis || !model_.axes[other].active()) continue;
    Box box = layout_.staggered(1U << other);
    box.extent[axis] = ghost_layers;
    (*kernels_->average_ghost_faces)(box.items(), {.lattice = lattice,
                                                   .box = box,
                                                   .gas = gas_,
                                                   .axis = axis,
                                                   .other = other,
                                                   .primitives = primitives_,
                                                   .faces = faces_});
  }
}

void Solver::join_polar_edges() {
  const int polar = model_.joined_poles();
  for (int end = 0; polar >= 0 && end < 2; ++end) {
    if (model_.axes[polar].ends[end] != Boundary::axis || !layout_.reaches(polar, end)) continue;
    await_ghosts();
    Box box = layout_.cells();
    box.extent[polar] = box.extent[model_.axes[polar].azimuth] = 1;
    const Lattice lattice = shifted(layout_.lattice(), polar, end * (layout_.lattice().cells[polar] - 1));
    (*kernels_->join_polar_edges)(box.items(), {.lattice = lattice,
                                                .box = box,
                                                .gas = gas_,
                                                .end = end,
                                                .primitives = primitives_,
                                                .electric = electric_});
  }
}

}  // namespace fluvia::mhd
