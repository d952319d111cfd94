#include "flood/scheme/levees.hpp"

#include <algorithm>

namespace fluvia::flood {

Levees::Levees(const Case& model, double datum, const Layout& layout, const Reals& reals,
               const device::Kernel<PickCells>& pick)
    : model_(model), datum_(datum), widths_(model.breaches.size()) {
  if (model.barriers.empty()) return;
  for (const BarrierFace& laid : model.barriers) barriers_.push_back(laid.barrier);
  std::vector<int> rows(layout.face_entries());
  layout.mark_barriers(model, rows, [](int k) { return k + 1; });
  rows_ = {reals.device, rows};
  table_ = reals.zeros((barriers_.size() + 1) * Barrier<double>::numbers);
  upload(0, static_cast<int>(barriers_.size()) - 1);
  std::vector<int> cells;
  for (const Breach& breach : model.breaches) {
    starts_.push_back(breach.start);
    cells.insert(cells.end(), breach.cells.begin(), breach.cells.end());
  }
  for (const int cell : cells) beds_.push_back(model.terrain.bed[cell]);
  beside_.emplace(cells, layout, reals, pick);
}

void Levees::enter(run::StateSet& state) {
  if (!starts_.empty()) state.add("breach_starts", starts_);
}

double Levees::next_start(double time) const {
  double next = INFINITY;
  for (const double start : starts_) {
    if (start > time) next = std::min(next, start);
  }
  return next;
}

void Levees::upload(int first, int last) {
  std::vector<double> numbers;
  for (int k = first; k <= last; ++k) {
    const Barrier<double>& one = barriers_[k];
    numbers.insert(numbers.end(),
                   {one.across, one.along, one.efficiency, one.crest - datum_, one.sill - datum_,
                    one.breached, one.open, one.soffit - datum_, one.deck - datum_, one.loss});
  }
  table_.upload(numbers, std::size_t(first + 1) * Barrier<double>::numbers);
}

void Levees::watch_levels(double time, const RealView& depth) {
  std::vector<double> depths;
  for (std::size_t k = 0; k < starts_.size(); ++k) {
    const Breach& breach = model_.breaches[k];
    if (std::isinf(breach.trigger) || starts_[k] <= time) continue;
    if (depths.empty()) depths = (*beside_)(depth);
    for (std::size_t side = 0; side < 2; ++side) {
      const double held = depths[2 * k + side];
      const double level = beds_[2 * k + side] + model_.pool(breach.cells[side], held).height;
      if (held > dry_depth<double>() && level >= breach.trigger) starts_[k] = time;
    }
  }
}

void Levees::prepare(double from, double to, Step& step) {
  step.barriers = {rows_, table_};
  watch_levels(from, step.from.depth);
  bool changed = false;
  for (std::size_t k = 0; k < starts_.size(); ++k) {
    const Breach& breach = model_.breaches[k];
    const double age = (from + to) / 2 - starts_[k];
    const double width = age > 0 ? breach.width * std::min(age / nonzero(breach.duration), 1.0) : 0;
    changed |= std::exchange(widths_[k], width) != width;
  }
  if (!changed) return;
  for (const Breach& breach : model_.breaches) {
    for (const Breach::Part& part : breach.parts)
      barriers_[part.barrier] = model_.barriers[part.barrier].barrier;
  }
  for (std::size_t k = 0; k < starts_.size(); ++k) {
    const Breach& breach = model_.breaches[k];
    for (const auto& [index, left, right] : breach.parts) {
      const double open = std::min(right, widths_[k] / 2) - std::max(left, -widths_[k] / 2);
      if (open <= 0) continue;
      Barrier<double>& barrier = barriers_[index];
      barrier.breached = std::min(barrier.breached + open / (right - left), 1.0);
      barrier.sill = std::min(barrier.sill, breach.sill);
    }
    const auto [first, last] = std::ranges::minmax(breach.parts, {}, &Breach::Part::barrier);
    upload(first.barrier, last.barrier);
  }
}

}  // namespace fluvia::flood
