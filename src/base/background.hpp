#pragma once

#include <functional>
#include <future>
#include <utility>

namespace fluvia {

/// Does one task at a time, such as writing results, while the caller goes on. Whatever a task refers to
/// must outlive this object, which waits for the task when it is destroyed.
class Background {
 public:
  /// Without a `spare_thread`, each task is done at once by the caller.
  explicit Background(bool spare_thread) : spare_thread_(spare_thread) {}

  /// Waits for the last task, and starts this one.
  void start(std::function<void()> task) {
    wait();
    if (spare_thread_) {
      running_ = std::async(std::launch::async, std::move(task));
    } else {
      task();
    }
  }

  /// Returns once the last task is done, and throws what that has thrown.
  void wait() {
    if (running_.valid()) running_.get();
  }

 private:
  bool spare_thread_;
  std::future<void> running_;
};

}  // namespace fluvia
