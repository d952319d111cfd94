#include "device/open_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "device/cpu/cpu_device.hpp"
#include "device/cuda/cuda_device.hpp"
#include "device/hip/hip_device.hpp"
#include "device/opencl/opencl_device.hpp"
#include "device/reference/reference_device.hpp"
#include "device/sycl/sycl_device.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {
namespace {

/// Below this, a kernel takes less time on a CPU than its launch does on a GPU.
constexpr std::size_t items_worth_a_gpu = 20000;

struct BackEnd {
  const char* name;
  std::vector<Offer> (*find)();
  bool automatic;  ///< Whether `auto` asks it. To ask SYCL takes a compilation.
};

constexpr std::array back_ends = {BackEnd{"cuda", cuda_offers, true}, BackEnd{"hip", hip_offers, true},
                                  BackEnd{"opencl", opencl_offers, true},
                                  BackEnd{"sycl", sycl_offers, false}};

/// A back end that cannot start offers its reason, so the list is never empty.
std::vector<Offer> offers_of(const BackEnd& back_end) {
  std::string obstacle = "the driver sees no device";
  try {
    if (auto offers = back_end.find(); !offers.empty()) return offers;
  } catch (const Error& error) {
    obstacle = error.what();
  }
  return {{.traits = {.name = back_end.name}, .obstacle = obstacle}};
}

void require_fit(const Traits& traits, const Demand& demand) {
  if (demand.double_precision && !traits.double_precision) {
    throw InputError(
        fmt::format("device {} has no double precision; choose another, or --precision single where the "
                    "solver has it",
                    traits.name));
  }
  const std::size_t stacks = demand.stack_bytes * traits.resident_threads;
  const std::size_t bytes =
      demand.bytes + stacks + (traits.massively_parallel ? demand.further_bytes_on_gpu : 0);
  if (bytes > traits.memory_bytes) {
    const std::string share =
        stacks > 0 ? fmt::format(", {} of it for the kernels' stacks", format_bytes(stacks)) : "";
    throw TooLarge(fmt::format("the case needs {} of memory ({} bytes){}, and device {} has {}",
                               format_bytes(bytes), bytes, share, traits.name,
                               format_bytes(traits.memory_bytes)));
  }
}

std::unique_ptr<Device> fitting(std::unique_ptr<Device> device, const Demand& demand) {
  require_fit(device->traits(), demand);
  return device;
}

std::unique_ptr<Device> take(const Offer& offer, const Demand& demand) {
  if (!offer.obstacle.empty()) {
    throw InputError(fmt::format("device {} cannot be used: {}", offer.traits.name, offer.obstacle));
  }
  return fitting(offer.open(), demand);
}

/// Usable GPUs first, then other usable devices. Those of the first kind start at number `turn`.
std::vector<Offer> in_turn(std::vector<Offer> offers, int turn) {
  const auto kind = [](const Offer& offer) { return std::pair(!offer.obstacle.empty(), !offer.gpu); };
  std::ranges::stable_sort(offers, {}, kind);
  const auto alike = std::ranges::count(offers, kind(offers.front()), kind);
  std::rotate(offers.begin(), offers.begin() + turn % alike, offers.begin() + alike);
  return offers;
}

std::unique_ptr<Device> open_best(int threads, const Demand& demand, int turn) {
  std::string reason = demand.items < items_worth_a_gpu ? "the case is too small to gain from a GPU" : "";
  for (const BackEnd& back_end : back_ends) {
    if (!back_end.automatic || demand.items < items_worth_a_gpu) continue;
    for (const Offer& offer : in_turn(offers_of(back_end), turn)) {
      if (!offer.gpu) continue;
      try {
        auto device = take(offer, demand);
        device->remark("auto: the first GPU that can hold the case");
        return device;
      } catch (const Error& error) {
        if (reason.empty()) reason = error.what();
      }
    }
  }
  auto device = fitting(open_cpu_device(threads), demand);
  device->remark("auto: " + (reason.empty() ? "no GPU was found" : reason));
  return device;
}

std::unique_ptr<Device> open_named(const BackEnd& back_end, const std::string& name, const Demand& demand,
                                   int turn) {
  const std::vector<Offer> offers = offers_of(back_end);
  if (name == back_end.name || offers.front().traits.name == back_end.name) {
    return take(in_turn(offers, turn).front(), demand);
  }
  std::vector<std::string> names;
  for (const Offer& offer : offers) {
    if (offer.traits.name == name) return take(offer, demand);
    names.push_back(offer.traits.name);
  }
  throw InputError(fmt::format("there is no device \"{}\", only {}", name, join(names, ", ")));
}

std::string row(const Offer& offer) {
  const Traits& traits = offer.traits;
  const std::string obstacle = offer.obstacle.empty() ? "" : "cannot be used: " + offer.obstacle + "\n";
  if (traits.description.empty()) return fmt::format("{:<11}{}", traits.name, obstacle);
  return fmt::format("{:<11}{:<10}{:<8}{}\n{}{}", traits.name, format_bytes(traits.memory_bytes),
                     traits.double_precision ? "yes" : "no", traits.description,
                     obstacle.empty() ? "" : std::string(11, ' '), obstacle);
}

}  // namespace

std::unique_ptr<Device> open_device(const std::string& name, int threads, const Demand& demand, int turn) {
  if (name == "auto") return open_best(threads, demand, turn);
  if (name == "cpu") return fitting(open_cpu_device(threads), demand);
  if (name == "reference") return fitting(open_reference_device(), demand);
  const std::string family = name.substr(0, name.find(':'));
  std::vector<std::string> known = {"auto", "cpu", "reference"};
  for (const BackEnd& back_end : back_ends) {
    if (family == back_end.name) return open_named(back_end, name, demand, turn);
    known.emplace_back(back_end.name);
  }
  const std::string nearest = suggestion(family, known);
  throw InputError(fmt::format("unknown device \"{}\"{}", name,
                               nearest.empty() ? "; the devices are " + join(known, ", ") : nearest));
}

std::string describe_devices() {
  std::string table = fmt::format("{:<11}{:<10}{:<8}{}\n", "device", "memory", "double", "processor");
  for (const char* name : {"cpu", "reference"}) {
    try {
      table += row({.traits = open_device(name)->traits()});
    } catch (const Error& error) {
      table += row({.traits = {.name = name}, .obstacle = error.what()});
    }
  }
  for (const BackEnd& back_end : back_ends) {
    for (const Offer& offer : offers_of(back_end)) table += row(offer);
  }
  return table;
}

}  // namespace fluvia::device
