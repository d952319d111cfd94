#include "cfd/scheme/retreat.hpp"

namespace fluvia::cfd {

Retreat::Retreat(device::Device& device, std::span<const run::StateSet::Entry> entries)
    : entries_(entries.begin(), entries.end()), older_(entries.size()), newer_(entries.size()) {
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (entries[k].memory == nullptr) continue;
    for (Copy* copy : {&older_[k], &newer_[k]})
      copy->on_device = device::Memory(device, entries[k].memory->size(), entries[k].element_bytes);
  }
}

void Retreat::fill(std::vector<Copy>& copies) const {
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    if (entries_[k].memory != nullptr) {
      copies[k].on_device.copy_from(*entries_[k].memory);
    } else {
      copies[k].on_host = entries_[k].fetch();
    }
  }
}

void Retreat::mark() {
  if (!is_marked_) fill(newer_);
  std::swap(older_, newer_);
  fill(newer_);
  is_marked_ = true;
}

void Retreat::go_back() {
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const run::StateSet::Entry& entry = entries_[k];
    if (entry.memory != nullptr) {
      entry.memory->copy_from(older_[k].on_device);
      continue;
    }
    if (entry.resize) entry.resize(older_[k].on_host.size() / entry.element_bytes);
    entry.store(older_[k].on_host);
  }
  forget();
}

}  // namespace fluvia::cfd
