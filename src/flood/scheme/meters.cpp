#include "flood/scheme/meters.hpp"

#include <algorithm>

namespace fluvia::flood {

Meters::Meters(const Case& model, const Layout& layout, const Reals& reals,
               const device::Kernel<PickCells>& pick)
    : layout_(layout),
      discharges_(model.sections.size() + model.culverts.size() + model.pumps.size()),
      volumes_(discharges_) {
  if (model.sections.empty()) return;
  std::vector<int> places;
  for (int k = 0; k < std::ssize(model.sections); ++k) {
    for (const Face& face : model.sections[k].faces) {
      const FaceEntry entry = layout.entry(face, false);
      places.push_back(entry.index);
      sections_.push_back(k);
      lengths_.push_back(entry.index < 0 ? 0 : entry.sign * model.terrain.length(face));
    }
  }
  layout.ranks().sum(lengths_);
  faces_.emplace(places, layout.ranks(), reals, pick);
}

void Meters::enter(run::StateSet& state) {
  if (volumes_.empty()) return;
  state.add("metered_discharges", discharges_);
  state.add("metered_volumes", volumes_);
}

void Meters::read(double seconds, const std::vector<double>& of_conduits) {
  std::ranges::fill(discharges_, 0);
  std::ranges::copy_backward(of_conduits, discharges_.end());
  if (faces_) {
    const std::vector<double> through = (*faces_)(layout_.discharges());
    for (std::size_t k = 0; k < through.size(); ++k) discharges_[sections_[k]] += lengths_[k] * through[k];
  }
  for (std::size_t k = 0; k < volumes_.size(); ++k) volumes_[k] += seconds * discharges_[k];
}

}  // namespace fluvia::flood
