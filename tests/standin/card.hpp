#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "standin/machine.h"

namespace fluvia::standin {

/// One kernel of a loaded module, with what it has done.
struct Kernel {
  std::string name;
  const Entry* entry = nullptr;
  int granted_shared_bytes = 0;
  long launches = 0;
  /// Of the metered blocks: the bytes of global memory that warps asked for, and those of the sectors that
  /// hold them.
  long bytes_used = 0;
  long bytes_fetched = 0;
};

struct Launch {
  Kernel* kernel;
  std::vector<std::uint8_t> parameters;
  unsigned groups;
  unsigned size;
  unsigned dynamic_shared_bytes;
};

/// Notes what each warp of one block asks of global memory, instruction by instruction.
class Meter {
 public:
  void note(unsigned member, int site, std::uint64_t address, int size);
  /// Adds the block's bytes to the kernel's, and starts anew.
  void settle(Kernel& kernel);

 private:
  std::map<std::pair<unsigned, int>, int> visits_;                           ///< By member and site.
  std::map<std::tuple<unsigned, int, int>, std::set<std::uint64_t>> words_;  ///< By warp, site and visit.
};

/// Checked memory, and a processor that runs one thread at a time. A fault ends the process with status 70.
class Card {
 public:
  static constexpr unsigned most_threads = 1024;

  /// Makes bytes of the host addressable by kernels.
  std::uint64_t map(void* data, std::uint64_t size);
  /// Returns the bytes, which no address reaches any more.
  void* unmap(std::uint64_t address);
  std::uint8_t* on_host(std::uint64_t address, std::uint64_t size) const;

  /// With `metered`, the middle block's accesses are counted.
  void run(const Launch& launch, bool metered);

  // What running kernels call.
  void* access(const Thread& thread, std::uint64_t address, int size, int site);
  void barrier(int site);
  [[noreturn]] void fault(const char* what, std::uint64_t address) const;

 private:
  struct Region {
    std::uint8_t* data = nullptr;
    std::uint64_t size = 0;
  };

  /// A thread that can wait at a barrier.
  struct Fiber {
    Thread thread{};
    void* stack_pointer = nullptr;
    int site = 0;  ///< Of the barrier that it waits at, or `finished`.
  };
  static constexpr int finished = -1;

  static void start_fiber();
  const Region& region_of(std::uint64_t address, std::uint64_t size) const;
  void run_block(const Launch& launch, unsigned group);

  std::vector<Region> regions_{first_allocated_region};
  std::vector<Fiber> fibers_{most_threads};
  std::uint8_t* stacks_ = nullptr;
  const Kernel* running_ = nullptr;
  Fiber* current_ = nullptr;
  void* scheduler_ = nullptr;
  Meter meter_;
  bool metering_ = false;
};

/// The driver's interface is one of C functions, so there is one card in a process.
extern Card card;

}  // namespace fluvia::standin
