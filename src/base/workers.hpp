#pragma once

#include <functional>
#include <memory>

namespace fluvia {

/// The host threads that a run may use for its set-up. Copies share one account of their time.
class Workers {
 public:
  /// 0 stands for all that the process may use.
  explicit Workers(int threads = 1);

  int threads() const { return threads_; }

  /// Calls `work(task)` for each task below `count`, side by side. If some throw, the first of those counts.
  void for_each(int count, const std::function<void(int)>& work) const;

  /// Cuts `items` into consecutive parts, and calls `work(begin, end)` for each. No result may depend on the
  /// cuts, which change with the number of threads.
  void for_each_part(int items, const std::function<void(int, int)>& work) const;
  /// How many parts that makes.
  int parts(int items) const;

  /// The wall time so far of the work that was shared out.
  double seconds() const { return *seconds_; }

 private:
  int threads_;
  std::shared_ptr<double> seconds_ = std::make_shared<double>(0);
};

/// Where part number `part` starts, when `items` are cut into `parts` even ones.
inline int part_start(int items, int parts, int part) { return static_cast<int>(1LL * items * part / parts); }

}  // namespace fluvia
