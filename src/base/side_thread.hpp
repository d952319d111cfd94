#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace fluvia {

/// Does work that cannot look for an interruption itself, while its caller does. The thread is kept from one
/// call to the next, and so is its team of OpenMP threads.
class SideThread {
 public:
  SideThread() = default;
  SideThread(const SideThread&) = delete;
  SideThread& operator=(const SideThread&) = delete;
  ~SideThread();

  /// Returns once `work` is done. If the caller is interrupted, `cancel` must make the work end soon; this
  /// then throws Interrupted.
  void run(std::function<void()> work, const std::function<void()>& cancel);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::packaged_task<void()> task_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace fluvia
