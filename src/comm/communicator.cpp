#include "comm/communicator.hpp"

#include <mutex>
#include <numeric>
#include <string>

#include "fluvia/error.hpp"

namespace fluvia::comm {
namespace {

/// A process can start MPI only once.
std::unique_ptr<Transport>& process_transport() {
  static std::unique_ptr<Transport> transport;
  return transport;
}

}  // namespace

bool Communicator::speaks() { return !process_transport() || process_transport()->speaks(); }

Communicator Communicator::world() {
  static std::once_flag opened;
  std::call_once(opened, [] {
    // The holder is made last, so that MPI ends before anything that MPI has registered for the exit.
    auto fresh = Transport::open();
    process_transport() = std::move(fresh);
  });
  const std::unique_ptr<Transport>& transport = process_transport();
  Communicator world;
  world.transport_ = transport.get();
  if (!transport) return world;
  world.seat_ = transport->seat();
  Transport::require_own_launcher(world.size());
  return world;
}

std::vector<long long> Communicator::each(long long mine) const {
  std::vector<long long> all(size(), mine);
  if (!alone()) transport_->all_gather(mine, all);
  return all;
}

void Communicator::gather_bytes(std::span<std::byte> mine,
                                const std::function<std::span<std::byte>(std::size_t)>& room) const {
  const std::vector<long long> sizes = each(std::ssize(mine));
  std::vector<Message> receives;
  if (root()) {
    std::byte* next = room(std::reduce(sizes.begin(), sizes.end())).data();
    for (int r = 0; r < size(); next += sizes[r++]) {
      receives.push_back({r, next, static_cast<std::size_t>(sizes[r])});
    }
  }
  const Message send{0, mine.data(), mine.size()};
  transport_->post({&send, 1}, receives)->wait();
}

void Communicator::together(const std::function<void()>& work) const {
  if (alone()) return work();
  std::string text;  // A letter for the kind of error, then its message.
  try {
    work();
  } catch (const InputError& error) {
    text.append(1, 'i').append(error.what());
  } catch (const std::bad_alloc&) {
    text.append(1, 'm');
  } catch (const std::exception& error) {
    text.append(1, 'e').append(error.what());
  }
  const int first = static_cast<int>(min(text.empty() ? size() : rank()));
  if (first == size()) return;
  std::vector<char> letters(text.begin(), text.end());
  broadcast(letters, first);
  const std::string message(letters.begin() + 1, letters.end());
  if (letters[0] == 'i') throw InputError(message);
  if (letters[0] == 'm') throw std::bad_alloc();
  throw Error(message);
}

}  // namespace fluvia::comm
