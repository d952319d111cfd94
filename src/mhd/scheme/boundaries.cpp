#include <bit>

#include "mhd/scheme/kernel_set.hpp"

namespace fluvia::mhd {
namespace {

Source source_of(Boundary boundary) {
  if (boundary == Boundary::periodic) return Source::opposite;
  return boundary == Boundary::reflecting || boundary == Boundary::axis ? Source::mirrored : Source::nearest;
}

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
      const unsigned planes = boundary == Boundary::fixed ? 0 : (1U << primitive_planes) - 1;
      const unsigned normal = 1U << axis;
      const unsigned odd_field = (threaded_walls_ & side_bit(axis, end)) != 0 ? all_axes ^ normal : normal;
      const Source source = source_of(boundary);
      return GhostRule{source, planes,
                       source == Source::mirrored ? normal << motion_plane | odd_field << field_plane : 0};
    };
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
      const Source source = source_of(boundary);
      return GhostRule{source, boundary == Boundary::fixed ? speeds : fields | drifts | speeds,
                       source == Source::mirrored ? drifts | (odd_field ? fields : 0) : 0};
    };
    fill_ghosts(axis, faces_, {rule(0), rule(1)}, fields | drifts | speeds);
  }
}

}  // namespace fluvia::mhd
