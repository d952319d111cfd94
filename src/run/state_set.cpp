#include "run/state_set.hpp"

#include "fluvia/error.hpp"

namespace fluvia::run {

std::vector<std::byte> StateSet::Entry::fetch() const {
  if (memory == nullptr) {
    const std::span<const std::byte> held = host_bytes();
    return {held.begin(), held.end()};
  }
  std::vector<std::byte> content(memory->bytes());
  memory->read(content.data(), 0, memory->size());
  return content;
}

void StateSet::Entry::store(const std::vector<std::byte>& content) const {
  if (memory != nullptr) return memory->write(content.data(), 0, memory->size());
  std::ranges::copy(content, host_bytes().begin());
}

void StateSet::copy_from(const StateSet& other) const {
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const Entry& entry = entries_[k];
    const std::vector<std::byte> content = other.entries_.at(k).fetch();
    if (entry.resize) entry.resize(content.size() / entry.element_bytes);
    if (entry.bytes() != content.size())
      throw Error("the two runs lay out \"" + entry.name + "\" differently");
    if (!content.empty()) entry.store(content);
  }
}

}  // namespace fluvia::run
