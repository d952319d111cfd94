#include "base/side_thread.hpp"

#include <utility>

#include "base/interruption.hpp"

namespace fluvia {

SideThread::~SideThread() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock turn(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void SideThread::run(std::function<void()> work, const std::function<void()>& cancel) {
  std::future<void> done;
  {
    const std::scoped_lock turn(mutex_);
    task_ = std::packaged_task<void()>(std::move(work));
    done = task_.get_future();
  }
  if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
  wake_.notify_one();
  try {
    while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) check_interruption();
  } catch (...) {
    cancel();
    done.wait();
    throw;
  }
  done.get();
}

void SideThread::serve() {
  std::unique_lock turn(mutex_);
  while (true) {
    wake_.wait(turn, [this] { return closing_ || task_.valid(); });
    if (closing_) return;
    std::exchange(task_, {})();
  }
}

}  // namespace fluvia
