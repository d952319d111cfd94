#include "comm/halo.hpp"

#include <algorithm>

#include "comm/kernels/packing.hpp"
#include "device/module.hpp"
#include "device/reach.hpp"
#include "fluvia/error.hpp"

namespace fluvia::comm {
namespace {

using Places = std::vector<std::vector<int>>;

/// Rounds `bytes` up to a multiple of `unit`.
int aligned(int bytes, int unit) { return (bytes + unit - 1) / unit * unit; }

int record_bytes(std::span<const Planes> arrays) {
  int bytes = 0;
  int widest = 4;
  for (const Planes& planes : arrays) {
    if (planes.count == 0) continue;
    if (planes.value_bytes != 4 && planes.value_bytes != 8)
      throw Error("a halo takes values of 4 or 8 bytes");
    bytes = aligned(bytes, planes.value_bytes) + planes.count * planes.value_bytes;
    widest = std::max(widest, planes.value_bytes);
  }
  return aligned(bytes, widest);
}

/// What a rank sends, or what it receives: one parcel, with a run of records for each neighbour.
template <bool packs>
class Side {
 public:
  Side(device::Module& module, const Places& by_rank)
      : device_(module.device()), narrow_(module), wide_(module) {
    std::vector<int> places;
    for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
      if (by_rank[rank].empty()) continue;
      runs_.push_back({rank, places.size(), by_rank[rank].size()});
      places.insert(places.end(), by_rank[rank].begin(), by_rank[rank].end());
    }
    places_ = {device_, places};
  }

  /// The parcel grows to the longest record, and stays so.
  std::span<const Message> prepare(int record, bool staged) {
    record_ = record;
    words_ = std::size_t{1} * places_.size() * record / 4;
    if (parcel_.size() < words_) parcel_ = device::Buffer<unsigned>::zeros(device_, words_);
    if (staged) host_.resize(words_);
    auto* base = static_cast<std::byte*>(staged ? host_.data() : parcel_.address());
    messages_.clear();
    for (const Run& run : runs_)
      messages_.push_back({run.rank, base + run.first * record, run.count * record});
    return messages_;
  }

  void move(std::span<const Planes> arrays) const {
    int column = 0;
    for (const Planes& planes : arrays) {
      if (planes.count == 0) continue;
      const int bytes = planes.value_bytes;
      column = aligned(column, bytes);
      const auto launch = [&](const auto& kernel) {
        kernel(places_.size(), {planes.values,
                                {parcel_.address(), parcel_.size() / (bytes / 4)},
                                places_,
                                planes.first,
                                planes.stride,
                                planes.count,
                                record_ / bytes,
                                column / bytes});
      };
      if (bytes == 4) {
        launch(narrow_);
      } else {
        launch(wide_);
      }
      column += planes.count * bytes;
    }
  }

  void download() { parcel_.download(host_); }
  void upload() { parcel_.upload(host_); }

 private:
  struct Run {
    int rank;
    std::size_t first;
    std::size_t count;
  };

  device::Device& device_;
  device::Kernel<MoveWords<unsigned, packs>> narrow_;
  device::Kernel<MoveWords<unsigned long, packs>> wide_;
  std::vector<Run> runs_;
  device::Buffer<int> places_;
  device::Buffer<unsigned> parcel_;
  std::vector<unsigned> host_;
  std::vector<Message> messages_;
  int record_ = 0;
  std::size_t words_ = 0;
};

}  // namespace

class Halo::Links {
 public:
  Links(const Communicator& ranks, device::Device& device, const Places& sent, const Places& received)
      : ranks_(ranks),
        staged_(!ranks.alone() && !device::reached_by_mpi(device)),
        module_(device, "halo", {"comm/kernels/packing.hpp"}),
        out_(module_, sent),
        in_(module_, received) {}

  void start(std::span<const Planes> arrays) {
    finish();
    const int record = record_bytes(arrays);
    if (record == 0) return;
    arrays_.assign(arrays.begin(), arrays.end());
    const std::span<const Message> sends = out_.prepare(record, staged_);
    const std::span<const Message> receives = in_.prepare(record, staged_);
    out_.move(arrays);
    if (ranks_.alone()) return module_.device().copy(receives[0].address, sends[0].address, sends[0].bytes);
    if (staged_) {
      out_.download();
    } else {
      module_.device().synchronize();
    }
    flight_ = ranks_.transport()->post(sends, receives);
  }

  void finish() {
    if (arrays_.empty()) return;
    if (flight_) flight_->wait();
    if (staged_) in_.upload();
    in_.move(arrays_);
    arrays_.clear();
  }

 private:
  Communicator ranks_;
  bool staged_;  ///< Whether parcels pass through the host's memory.
  device::Module module_;
  Side<true> out_;
  Side<false> in_;
  std::vector<Planes> arrays_;  ///< Of the exchange that is under way.
  std::unique_ptr<Flight> flight_;
};

Halo::Halo() = default;
Halo::Halo(Halo&&) noexcept = default;
Halo& Halo::operator=(Halo&&) noexcept = default;
Halo::~Halo() = default;

Halo::Halo(const Communicator& ranks, device::Device& device, std::span<const Ghost> ghosts,
           const std::function<int(long long)>& place_of) {
  std::vector<std::vector<long long>> wanted(ranks.size());
  Places received(ranks.size());
  for (const Ghost& ghost : ghosts) {
    wanted.at(ghost.owner).push_back(ghost.item);
    received[ghost.owner].push_back(ghost.place);
  }
  Places sent;
  bool linked = !ghosts.empty();
  for (const std::vector<long long>& items : ranks.deal(std::move(wanted))) {
    std::ranges::transform(items, std::back_inserter(sent.emplace_back()), place_of);
    linked = linked || !items.empty();
  }
  if (linked) links_ = std::make_unique<Links>(ranks, device, sent, received);
}

void Halo::start(std::span<const Planes> arrays) {
  if (links_) links_->start(arrays);
}

void Halo::finish() {
  if (links_) links_->finish();
}

}  // namespace fluvia::comm
