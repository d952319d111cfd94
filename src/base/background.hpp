#pragma once

#include <deque>
#include <functional>
#include <future>
#include <utility>

namespace fluvia {

/// Does tasks in order, such as writing results, while the caller goes on. Whatever a task refers to must
/// outlive this object, which waits for its tasks when it is destroyed.
class Background {
 public:
  /// At most `depth` tasks are unfinished at a time. With 0, the caller does each at once.
  explicit Background(int depth) : depth_(depth) {}

  /// Waits for room, and queues a task. That is dropped if one before it throws.
  void start(std::function<void()> task) {
    if (depth_ == 0) return task();
    wait_until(depth_ - 1);
    auto earlier = unfinished_.empty() ? std::shared_future<void>() : unfinished_.back();
    unfinished_.push_back(std::async(std::launch::async, [earlier, task = std::move(task)]() mutable {
      // A future keeps its task, and with that the task's data and all futures before it.
      const auto work = std::exchange(task, {});
      if (earlier.valid()) std::exchange(earlier, {}).get();
      work();
    }));
  }

  /// Returns once all tasks are done, or throws what one of them has thrown.
  void wait() { wait_until(0); }

 private:
  void wait_until(int left) {
    for (; std::ssize(unfinished_) > left; unfinished_.pop_front()) unfinished_.front().get();
  }

  int depth_;
  std::deque<std::shared_future<void>> unfinished_;
};

}  // namespace fluvia
