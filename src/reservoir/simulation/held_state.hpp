#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// A copy of a simulator's state on the host, as a checkpoint would hold it for this rank.
class HeldState {
 public:
  using Choice = std::function<bool(const std::string& name)>;
  static bool everything(const std::string&) { return true; }

  explicit HeldState(const run::StateSet& state, const Choice& wanted = everything);

  /// Fills the state of a simulator of the same model, which may have another future. Returns false, with
  /// that state spoilt, if the other future needs something that was not kept.
  bool restore(const run::StateSet& state, const Choice& wanted = everything) const;
  std::size_t bytes() const;

 private:
  std::map<std::string, std::vector<std::byte>> entries_;
};

}  // namespace fluvia::reservoir
