#include "reservoir/study/crew.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "base/interruption.hpp"
#include "base/memory.hpp"
#include "device/kept_programs.hpp"

namespace fluvia::reservoir {
namespace {

template <class T>
void put_values(std::vector<char>& bytes, std::span<const T> values) {
  const std::size_t count = values.size();
  for (const auto part : {std::as_bytes(std::span(&count, 1)), std::as_bytes(values)}) {
    const auto* const first = reinterpret_cast<const char*>(part.data());
    bytes.insert(bytes.end(), first, first + part.size());
  }
}

template <class Values>
Values take_values(std::span<const char>& bytes) {
  const auto take = [&](void* to, std::size_t size) {
    if (size > bytes.size()) throw Error("the results of a member are cut short");
    std::copy_n(bytes.data(), size, static_cast<char*>(to));
    bytes = bytes.subspan(size);
  };
  std::size_t count = 0;
  take(&count, sizeof count);
  Values values(std::min(count, bytes.size()), 0);
  take(values.data(), count * sizeof(typename Values::value_type));
  return values;
}

/// The parcels that threads have finished, and that the caller has yet to take.
class Tray {
 public:
  void put(const Parcel& parcel) {
    const std::scoped_lock lock(mutex_);
    parcel.append_to(bytes_);
    filled_.notify_one();
  }

  /// Waits a moment for some. Ranks take together, so with several each waits all of that moment.
  std::vector<char> take(bool alone) {
    std::unique_lock lock(mutex_);
    filled_.wait_for(lock, std::chrono::milliseconds(50), [&] { return alone && !bytes_.empty(); });
    return std::exchange(bytes_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::vector<char> bytes_;
};

/// In place of a member's number, where a thread has had no device.
constexpr int no_member = -1;

}  // namespace

void Parcel::append_to(std::vector<char>& bytes) const {
  put_values<int>(bytes,
                  std::array{member, static_cast<int>(numbers.size()), static_cast<int>(texts.size())});
  put_values<char>(bytes, failure);
  for (const std::vector<double>& part : numbers) put_values<double>(bytes, part);
  for (const std::string& text : texts) put_values<char>(bytes, text);
}

std::vector<Parcel> Parcel::all_in(std::span<const char> bytes) {
  std::vector<Parcel> parcels;
  while (!bytes.empty()) {
    const auto head = take_values<std::vector<int>>(bytes);
    Parcel& parcel =
        parcels.emplace_back(Parcel{.member = head.at(0), .failure = take_values<std::string>(bytes)});
    for (int k = 0; k < head.at(1); ++k) parcel.numbers.push_back(take_values<std::vector<double>>(bytes));
    for (int k = 0; k < head.at(2); ++k) parcel.texts.push_back(take_values<std::string>(bytes));
  }
  return parcels;
}

Crew::Crew(run::Session& session, const device::Demand& demand, const std::vector<std::string>& devices)
    : session_(session), demand_(demand), devices_(devices) {
  if (!devices.empty()) return;
  // A member takes its memory twice over while its deck is read, or its states are kept.
  const double ranks_of_machine = session.ranks().max(session.ranks().seat().node_rank) + 1;
  const double fitting =
      machine_memory() / ranks_of_machine / (2.0 * static_cast<double>(demand.bytes + demand.host_bytes));
  const int threads = session.device().traits().massively_parallel ? 1 : session.workers().threads();
  devices_.assign(static_cast<int>(std::clamp<double>(fitting, 1, threads)), session.options().device);
}

bool Crew::run(const std::vector<int>& members, const Work& work, const Collect& collect) {
  const comm::Communicator& ranks = session_.ranks();
  std::vector<int> own;
  for (std::size_t k = ranks.rank(); k < members.size(); k += ranks.size()) own.push_back(members[k]);
  const int hands = static_cast<int>(std::min(devices_.size(), own.size()));

  Tray tray;
  std::atomic<std::size_t> next = 0;
  const auto serve = [&](const std::stop_token& stop, int hand) {
    const Interruptible until_stopped([&] { return stop.stop_requested(); });
    const auto device = device::open_device(devices_[hand], std::max(session_.workers().threads() / hands, 1),
                                            demand_, ranks.seat().node_rank);
    const device::KeptPrograms programs(*device);
    run::PhaseTimes phases;
    for (std::size_t k = next++; k < own.size() && !stop.stop_requested(); k = next++) {
      Parcel parcel{.member = own[k]};
      try {
        work({.device = *device, .phases = phases}, parcel);
      } catch (const std::exception& failure) {
        parcel = {.member = own[k], .failure = failure.what()};
      }
      tray.put(parcel);
    }
  };
  std::vector<std::jthread> threads;
  for (int hand = 0; hand < hands; ++hand) {
    threads.emplace_back([&, hand](const std::stop_token& stop) {
      try {
        serve(stop, hand);
      } catch (const std::exception& failure) {
        tray.put({.member = no_member, .failure = failure.what()});
      }
    });
  }

  for (std::size_t left = members.size(); left > 0;) {
    for (Parcel& parcel : Parcel::all_in(ranks.all_gather(tray.take(ranks.alone())))) {
      if (parcel.member == no_member) throw InputError(parcel.failure);
      collect(std::move(parcel));
      --left;
    }
    if (left > 0 && session_.should_stop(0)) return false;
    if (left > 0 && session_.checkpoint_due()) session_.checkpoint();
  }
  return true;
}

}  // namespace fluvia::reservoir
