#include "reservoir/simulation/held_state.hpp"

#include <algorithm>

namespace fluvia::reservoir {
namespace {

/// For an array over wells, whose layout has changed.
void relocate(const run::StateSet::Entry& entry, const std::vector<std::byte>& held,
              const std::vector<int>& sources) {
  if (held.empty()) return;
  if (entry.resize) entry.resize(sources.size());
  std::vector<std::byte> bytes = entry.fetch();
  const std::size_t size = entry.element_bytes;
  for (std::size_t place = 0; place * size < bytes.size(); ++place) {
    if (sources.at(place) >= 0) std::copy_n(&held.at(sources[place] * size), size, &bytes[place * size]);
  }
  if (!bytes.empty()) entry.store(bytes);
}

}  // namespace

HeldState::HeldState(const run::StateSet& state, const Choice& wanted) {
  for (const run::StateSet::Entry& entry : state.entries()) {
    if (wanted(entry.name)) entries_[entry.name] = entry.fetch();
  }
}

bool HeldState::restore(const run::StateSet& state, const Choice& wanted) const {
  for (const run::StateSet::Entry& entry : state.entries()) {
    if (!wanted(entry.name)) continue;
    const auto found = entries_.find(entry.name);
    if (found == entries_.end()) return false;
    const std::vector<std::byte>& held = found->second;
    if (const auto sources = entry.sources ? entry.sources() : std::nullopt) {
      relocate(entry, held, *sources);
      continue;
    }
    if (entry.resize) entry.resize(held.size() / entry.element_bytes);
    if (entry.bytes() != held.size()) return false;
    if (!held.empty()) entry.store(held);
  }
  return true;
}

std::size_t HeldState::bytes() const {
  std::size_t sum = 0;
  for (const auto& entry : entries_) sum += entry.second.size();
  return sum;
}

}  // namespace fluvia::reservoir
