#include "reservoir/wells/well_share.hpp"

namespace fluvia::reservoir {
namespace {

std::vector<bool> owned_wells(const Domain& domain, const WellLayout& layout) {
  std::vector<bool> owned;
  for (int w = 0; w < layout.well_count(); ++w) {
    const bool connects = layout.first_slot(w) < layout.end_slot(w);
    owned.push_back(connects ? domain.owns(layout.cell_of(layout.first_slot(w))) : domain.ranks().root());
  }
  return owned;
}

}  // namespace

WellShare::WellShare(const Domain& domain, const WellLayout& all, int segment_numbers, int connection_numbers)
    : ranks_(domain.ranks()),
      all_(all),
      owned_(owned_wells(domain, all)),
      own_(all.only(owned_)),
      of_wells_(all.well_count(), all.well_count()),
      of_segments_(all.segment_count() * segment_numbers, all.segment_count() * segment_numbers),
      of_slots_(own_.slot_count() * connection_numbers, all.slot_count() * connection_numbers) {
  for (int w = 0; w < all.well_count(); ++w) {
    if (!owns(w)) continue;
    by_rank_.push_back(w);
    of_wells_.own(w, w);
    for (int k = all.first_segment(w) * segment_numbers; k < all.first_segment(w + 1) * segment_numbers; ++k)
      of_segments_.own(k, k);
    const int shift = (all.first_slot(w) - own_.first_slot(w)) * connection_numbers;
    for (int k = own_.first_slot(w) * connection_numbers; k < own_.end_slot(w) * connection_numbers; ++k)
      of_slots_.own(k, k + shift);
  }
  by_rank_ = ranks_.all_gather(std::move(by_rank_));
}

}  // namespace fluvia::reservoir
