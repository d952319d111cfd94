#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {

/// The kernels that were queued since the host last waited. A device reports a kernel's fault at some later
/// call, so these are the suspects.
class Backlog {
 public:
  /// A name that lasts as long as the backlog.
  using Kernel = const std::string*;

  /// May be called from several threads at once.
  Kernel enrol(std::string name) {
    const std::lock_guard lock(enrolling_);
    return &names_.emplace_back(std::move(name));
  }

  void add(Kernel kernel) {
    if (std::ranges::find(queued_, kernel) == queued_.end()) queued_.push_back(kernel);
  }
  void clear() { queued_.clear(); }
  /// Each one once, in the order of their first launches.
  const std::vector<Kernel>& queued() const { return queued_; }

  /// Makes a call to the driver, and names the suspects if it fails.
  template <class F>
  void blaming(const F& call) const {
    try {
      call();
    } catch (const Error& error) {
      std::vector<std::string> names;
      for (const Kernel kernel : queued_) names.push_back(*kernel);
      if (names.empty()) throw;
      throw Error(error.what() + ("; kernels queued since the last wait: " + join(names, ", ")));
    }
  }

 private:
  std::mutex enrolling_;
  std::deque<std::string> names_;
  std::vector<Kernel> queued_;
};

}  // namespace fluvia::device
