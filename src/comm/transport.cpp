#include "comm/transport.hpp"

#include "base/process.hpp"
#include "fluvia/error.hpp"

#ifdef FLUVIA_MPI
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#include "base/stopwatch.hpp"
#endif

namespace fluvia::comm {
namespace {

/// The number of processes that `mpirun` or `srun` says it has started, if it does.
std::optional<std::string> launched_count() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (auto size = environment(name)) return size;
  }
  return std::nullopt;
}

/// Whether there are other ranks. Starting MPI to ask would cost a lone run a third of a second.
bool launched_with_others() {
  if (environment("FLUVIA_MPI") == "0") return false;
  const auto count = launched_count();
  return count ? *count != "1" : environment("PMIX_RANK").has_value();
}

#ifdef FLUVIA_MPI

/// How long a rank that has failed waits for the others to fail too.
constexpr double grace_seconds = 2;
/// MPI counts in `int`, so a longer message goes in pieces.
constexpr std::size_t piece_bytes = 1 << 30;

struct Total {
  double value;
  double is_sum;
};

void merge_totals(void* from, void* to, int* count, MPI_Datatype* /*type*/) {
  for (int k = 0; k < *count; ++k) {
    const double other = static_cast<const Total*>(from)[k].value;
    Total& total = static_cast<Total*>(to)[k];
    if (total.is_sum != 0) {
      total.value += other;
    } else if (other > total.value || std::isnan(other)) {
      total.value = other;
    }
  }
}

Seat find_seat(MPI_Comm all) {
  Seat seat;
  MPI_Comm_rank(all, &seat.rank);
  MPI_Comm_size(all, &seat.ranks);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int node_ranks = 1;
  MPI_Comm_rank(node, &seat.node_rank);
  MPI_Comm_size(node, &node_ranks);
  cpu_set_t mine{};
  cpu_set_t theirs{};
  sched_getaffinity(0, sizeof(mine), &mine);
  MPI_Allreduce(&mine, &theirs, sizeof(mine), MPI_BYTE, MPI_BOR, node);
  MPI_Comm_free(&node);
  seat.cores = std::max(1, std::min(CPU_COUNT(&mine), CPU_COUNT(&theirs) / node_ranks));
  return seat;
}

class MpiFlight final : public Flight {
 public:
  MpiFlight(MPI_Comm comm, std::span<const Message> sends, std::span<const Message> receives) {
    const auto post = [&](const Message& message, auto* call) {
      for (std::size_t done = 0; done < message.bytes; done += piece_bytes) {
        call(static_cast<std::byte*>(message.address) + done,
             static_cast<int>(std::min(piece_bytes, message.bytes - done)), MPI_BYTE, message.rank, 0, comm,
             &requests_.emplace_back());
      }
    };
    for (const Message& message : receives) post(message, MPI_Irecv);
    for (const Message& message : sends) post(message, MPI_Isend);
  }

  /// Only an error abandons a flight.
  ~MpiFlight() override {
    for (MPI_Request& request : requests_) {
      MPI_Cancel(&request);
      MPI_Request_free(&request);
    }
  }

  void wait() override {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

 private:
  std::vector<MPI_Request> requests_;
};

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    MPI_Initialized(&started_by_others_);
    int level = 0;
    if (started_by_others_ == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_dup(MPI_COMM_WORLD, &work_);
    MPI_Comm_dup(MPI_COMM_WORLD, &failures_);
    MPI_Type_contiguous(2, MPI_DOUBLE, &total_type_);
    MPI_Type_commit(&total_type_);
    MPI_Op_create(merge_totals, 1, &merge_);
    seat_ = find_seat(work_);
  }

  ~MpiTransport() override {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended != 0) return;
    std::fflush(nullptr);
    if (abort_status_ != 0) MPI_Abort(MPI_COMM_WORLD, abort_status_);
    if (started_by_others_ == 0) MPI_Finalize();
  }

  const Seat& seat() const override { return seat_; }
  int handle() const override { return MPI_Comm_c2f(work_); }

  void combine(std::span<double> values, std::size_t sums) override {
    const int count = static_cast<int>(values.size());
    if (sums == values.size()) {
      MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, MPI_SUM, work_);
      return;
    }
    totals_.resize(count);
    for (int k = 0; k < count; ++k) totals_[k] = {values[k], k < sums ? 1.0 : 0.0};
    MPI_Allreduce(MPI_IN_PLACE, totals_.data(), count, total_type_, merge_, work_);
    for (int k = 0; k < count; ++k) values[k] = totals_[k].value;
  }

  void broadcast(std::span<std::byte> bytes, int from) override {
    for (std::size_t done = 0; done < bytes.size(); done += piece_bytes) {
      MPI_Bcast(&bytes[done], static_cast<int>(std::min(piece_bytes, bytes.size() - done)), MPI_BYTE, from,
                work_);
    }
  }

  void transpose(std::span<long long> numbers) override {
    const std::vector<long long> mine(numbers.begin(), numbers.end());
    MPI_Alltoall(mine.data(), 1, MPI_LONG_LONG, numbers.data(), 1, MPI_LONG_LONG, work_);
  }

  void all_gather(long long mine, std::span<long long> all) override {
    MPI_Allgather(&mine, 1, MPI_LONG_LONG, all.data(), 1, MPI_LONG_LONG, work_);
  }

  std::unique_ptr<Flight> post(std::span<const Message> sends, std::span<const Message> receives) override {
    return std::make_unique<MpiFlight>(work_, sends, receives);
  }

  /// Each rank that fails tells those above it. If all fail, they go on in step. If not, the lowest of them
  /// returns to report, and the others wait for it to end the job.
  void fail(int status) override {
    if (abort_status_ != 0) return;
    std::vector<MPI_Request> notices(seat_.ranks - seat_.rank - 1);
    for (int k = 0; k < std::ssize(notices); ++k) {
      MPI_Isend(nullptr, 0, MPI_BYTE, seat_.rank + 1 + k, 0, failures_, &notices[k]);
    }
    MPI_Request meeting = MPI_REQUEST_NULL;
    MPI_Ibarrier(failures_, &meeting);
    const Stopwatch waited;
    for (int met = 0; MPI_Test(&meeting, &met, MPI_STATUS_IGNORE), met == 0;) {
      int heard = 0;
      MPI_Iprobe(MPI_ANY_SOURCE, 0, failures_, &heard, MPI_STATUS_IGNORE);
      if (heard == 0 && waited.seconds() > grace_seconds) {
        abort_status_ = status;
        return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    for (int lower = 0; lower < seat_.rank; ++lower) {
      MPI_Recv(nullptr, 0, MPI_BYTE, lower, 0, failures_, MPI_STATUS_IGNORE);
    }
    MPI_Waitall(static_cast<int>(notices.size()), notices.data(), MPI_STATUSES_IGNORE);
  }

  bool speaks() const override { return seat_.rank == 0 || abort_status_ != 0; }

 private:
  int started_by_others_ = 0;
  int abort_status_ = 0;  ///< Set once this rank has failed while others work on.
  MPI_Comm work_ = MPI_COMM_NULL;
  MPI_Comm failures_ = MPI_COMM_NULL;
  MPI_Datatype total_type_ = MPI_DATATYPE_NULL;
  MPI_Op merge_ = MPI_OP_NULL;
  Seat seat_;
  std::vector<Total> totals_;
};

std::string library_name() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  return {version.data(), std::strcspn(version.data(), ",\n")};
}

#else

std::string library_name() { return "no library"; }

#endif

}  // namespace

void Transport::require_own_launcher(int ranks) {
  const std::string joined = std::to_string(ranks);
  const std::string launched = launched_count().value_or(joined);
  if (launched == joined) return;
  throw InputError("the launcher has started " + launched + " processes, but MPI joins " + joined +
                   ": the launcher is not that of the MPI library in this build. Use the mpirun of " +
                   library_name());
}

std::unique_ptr<Transport> Transport::open() {
  if (!launched_with_others()) return nullptr;
#ifdef FLUVIA_MPI
  return std::make_unique<MpiTransport>();
#else
  throw InputError("this build of Fluvia has no MPI; run it without mpirun, or see docs/mpi.md to build it");
#endif
}

}  // namespace fluvia::comm
