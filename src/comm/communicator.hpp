#pragma once

#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "comm/transport.hpp"

namespace fluvia::comm {

/// The ranks that share a run; a handle that is cheap to copy. Every rank must make the same calls that
/// communicate, in the same order. On one rank they cost nothing.
class Communicator {
 public:
  /// One rank, on its own.
  Communicator() = default;
  /// All that were launched together. The first call starts MPI, if there is a launcher.
  static Communicator world();

  int rank() const { return seat_.rank; }
  int size() const { return seat_.ranks; }
  bool root() const { return rank() == 0; }
  bool alone() const { return size() == 1; }
  const Seat& seat() const { return seat_; }
  /// Null without MPI.
  Transport* transport() const { return transport_; }

  /// Adds up the first `sums` values over the ranks and takes the largest of each of the rest, in one
  /// message. All ranks get the same bits, and a NaN sticks.
  void combine(std::span<double> values, std::size_t sums) const {
    if (!alone()) transport_->combine(values, sums);
  }
  void sum(std::span<double> values) const { combine(values, values.size()); }
  void max(std::span<double> values) const { combine(values, 0); }
  double sum(double value) const { return sum({&value, 1}), value; }
  double max(double value) const { return max({&value, 1}), value; }
  double min(double value) const { return -max(-value); }
  bool any(bool condition) const { return sum(condition ? 1 : 0) > 0; }

  /// One number of each rank.
  std::vector<long long> each(long long mine) const;

  /// Gives all ranks the values, and the length, that rank `from` has.
  template <class T>
  void broadcast(std::vector<T>& values, int from = 0) const {
    if (alone()) return;
    std::size_t count = values.size();
    transport_->broadcast(std::as_writable_bytes(std::span(&count, 1)), from);
    values.resize(count);
    transport_->broadcast(std::as_writable_bytes(std::span(values)), from);
  }

  /// Sends `parts[r]` to rank r, and returns what each rank has sent to this one.
  template <class T>
  std::vector<std::vector<T>> deal(std::vector<std::vector<T>> parts) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (alone()) return parts;
    std::vector<long long> counts;
    for (const auto& part : parts) counts.push_back(std::ssize(part));
    transport_->transpose(counts);
    std::vector<std::vector<T>> dealt(size());
    std::vector<Message> sends;
    std::vector<Message> receives;
    for (int r = 0; r < size(); ++r) {
      dealt[r].resize(counts[r]);
      sends.push_back({r, parts[r].data(), parts[r].size() * sizeof(T)});
      receives.push_back({r, dealt[r].data(), dealt[r].size() * sizeof(T)});
    }
    transport_->post(sends, receives)->wait();
    return dealt;
  }

  /// On the root, the values of all ranks, one rank after another. Empty on the others.
  template <class T>
  std::vector<T> gather(std::vector<T> mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (alone()) return mine;
    std::vector<T> all;
    gather_bytes(std::as_writable_bytes(std::span(mine)), [&](std::size_t bytes) {
      all.resize(bytes / sizeof(T));
      return std::as_writable_bytes(std::span(all));
    });
    return all;
  }

  /// Gives the root the values that rank `from` has. Only these two need call it.
  template <class T>
  void hand_in(std::vector<T>& values, int from) const {
    if (from == 0 || (!root() && rank() != from)) return;
    const auto pass = [&](void* address, std::size_t bytes) {
      const Message message{root() ? from : 0, address, bytes};
      (root() ? transport_->post({}, {&message, 1}) : transport_->post({&message, 1}, {}))->wait();
    };
    std::size_t count = values.size();
    pass(&count, sizeof(count));
    values.resize(count);
    pass(values.data(), count * sizeof(T));
  }

  /// What `gather` gives the root, on every rank.
  template <class T>
  std::vector<T> all_gather(std::vector<T> mine) const {
    std::vector<T> all = gather(std::move(mine));
    broadcast(all);
    return all;
  }

  /// Runs `work`, which must not communicate. If it throws on any rank, all throw the lowest one's error.
  void together(const std::function<void()>& work) const;
  /// The same, with work for the root alone.
  void on_root(const std::function<void()>& work) const {
    together([&] { root() ? work() : void(); });
  }

  /// Call on catching an error that ends the run. If the other ranks do not all call it too, it returns on
  /// one rank only, which must report; the end of that process then ends the job, with `status`.
  void fail(int status) const {
    if (!alone()) transport_->fail(status);
  }
  /// Whether this process is the one to print: the root, unless `fail` has chosen another.
  static bool speaks();

 private:
  void gather_bytes(std::span<std::byte> mine,
                    const std::function<std::span<std::byte>(std::size_t)>& room) const;

  Transport* transport_ = nullptr;
  Seat seat_;
};

}  // namespace fluvia::comm
