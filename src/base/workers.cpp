#include "base/workers.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <vector>

#include "base/stopwatch.hpp"

namespace fluvia {

Workers::Workers(int threads) : threads_(threads > 0 ? threads : omp_get_max_threads()) {}

void Workers::for_each(int count, const std::function<void(int)>& work) const {
  const Stopwatch clock;
  std::vector<std::exception_ptr> failures(count);
#pragma omp parallel for schedule(dynamic) num_threads(threads_) if (count > 1)
  for (int task = 0; task < count; ++task) {
    try {
      work(task);
    } catch (...) {
      failures[task] = std::current_exception();
    }
  }
  if (count > 1) *seconds_ += clock.seconds();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

int Workers::parts(int items) const {
  constexpr int worth_a_thread = 512;
  return std::clamp(items / worth_a_thread, 1, threads_);
}

void Workers::for_each_part(int items, const std::function<void(int, int)>& work) const {
  const int count = parts(items);
  for_each(count,
           [&](int part) { work(part_start(items, count, part), part_start(items, count, part + 1)); });
}

}  // namespace fluvia
