#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace fluvia::comm {

/// Bytes on their way to or from another rank.
struct Message {
  int rank;
  void* address;
  std::size_t bytes;
};

/// Messages that have been posted.
class Flight {
 public:
  virtual ~Flight() = default;
  virtual void wait() = 0;
};

/// Where a process stands among those that were launched with it.
struct Seat {
  int rank = 0;
  int ranks = 1;
  int node_rank = 0;  ///< Among the ranks of its machine.
  int cores = 0;      ///< Its share of the cores that those ranks may use; 0 for all.
};

/// All that Fluvia asks of MPI. Only `comm/` uses it; others use `Communicator` and `Halo`.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Starts MPI. Null if no launcher has started this process together with others.
  static std::unique_ptr<Transport> open();
  /// Under another library's launcher, each process would take itself for the only rank. Throws InputError.
  static void require_own_launcher(int ranks);

  virtual const Seat& seat() const = 0;
  /// The communicator as `MPI_Comm_c2f` gives it.
  virtual int handle() const = 0;

  virtual void combine(std::span<double> values, std::size_t sums) = 0;
  virtual void broadcast(std::span<std::byte> bytes, int from) = 0;
  /// One number from each rank to each rank.
  virtual void transpose(std::span<long long> numbers) = 0;
  virtual void all_gather(long long mine, std::span<long long> all) = 0;
  /// Between two ranks, messages arrive in the order in which they were posted.
  virtual std::unique_ptr<Flight> post(std::span<const Message> sends, std::span<const Message> receives) = 0;

  virtual void fail(int status) = 0;
  virtual bool speaks() const = 0;
};

}  // namespace fluvia::comm
