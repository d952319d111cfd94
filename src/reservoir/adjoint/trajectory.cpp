#include "reservoir/adjoint/trajectory.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::reservoir {

Trajectory::Trajectory(const run::StateSet& state, std::size_t budget, std::filesystem::path spill_parent)
    : budget_(budget), spill_parent_(std::move(spill_parent)) {
  // A Jacobian depends on neither the amounts before the step nor the solvers' histories.
  for (const run::StateSet::Entry& entry : state.entries()) {
    const bool is_history =
        entry.name == "last_change" || entry.name.starts_with("linear_") || entry.name.starts_with("step_");
    if (entry.name != "amounts" && !is_history) entries_.push_back(&entry);
  }
}

void Trajectory::record() {
  Frame& frame = frames_.emplace_back(Frame{{0}});
  for (const auto* entry : entries_)
    frame.starts.push_back(frame.starts.back() +
                           (entry->memory != nullptr ? entry->memory->bytes() : entry->host_bytes().size()));
  frame.bytes.resize(frame.starts.back());
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    char* const to = frame.bytes.data() + frame.starts[k];
    if (const device::Memory* memory = entries_[k]->memory) {
      memory->read(to, 0, memory->size());
    } else {
      std::ranges::copy(entries_[k]->host_bytes(), reinterpret_cast<std::byte*>(to));
    }
  }
  if (frame.bytes.size() > budget_) return spill(frame);
  budget_ -= frame.bytes.size();
}

void Trajectory::spill(Frame& frame) {
  if (!file_.is_open()) {
    // The file loses its name at once, so that a kill leaves nothing behind.
    const TemporaryFolder folder(spill_parent_);
    file_.open(folder.path() / "states", std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  }
  if (!file_.write(frame.bytes.data(), std::ssize(frame.bytes)).flush()) {
    throw Error(fmt::format("cannot write more than {} of states in {}: {}", format_bytes(spilled_bytes_),
                            spill_parent_.string(), std::strerror(errno)));
  }
  frame.place_in_file = std::exchange(spilled_bytes_, spilled_bytes_ + frame.bytes.size());
  frame.bytes = std::vector<char>();
}

/// The adjoint goes backwards, and needs two frames at a time.
void Trajectory::fetch(int frame) {
  if (frame + 2 < std::ssize(frames_) && frames_[frame + 2].place_in_file)
    frames_[frame + 2].bytes = std::vector<char>();
  Frame& wanted = frames_[frame];
  if (!wanted.bytes.empty()) return;
  wanted.bytes.resize(wanted.starts.back());
  if (!file_.seekg(static_cast<std::streamoff>(*wanted.place_in_file))
           .read(wanted.bytes.data(), std::ssize(wanted.bytes)))
    throw Error("cannot read the states back from " + spill_parent_.string());
}

void Trajectory::restore(int frame, std::initializer_list<std::string_view> names) {
  fetch(frame);
  const Frame& kept = frames_[frame];
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const run::StateSet::Entry& entry = *entries_[k];
    if (!std::empty(names) && std::ranges::count(names, entry.name) == 0) continue;
    const auto bytes =
        std::as_bytes(std::span(kept.bytes).subspan(kept.starts[k], kept.starts[k + 1] - kept.starts[k]));
    if (entry.memory != nullptr) {
      entry.memory->write(bytes.data(), 0, entry.memory->size());
      continue;
    }
    if (entry.resize) entry.resize(bytes.size() / entry.element_bytes);
    std::ranges::copy(bytes, entry.host_bytes().begin());
  }
}

}  // namespace fluvia::reservoir
