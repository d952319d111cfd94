#include "cli/cache.hpp"

#include <fmt/core.h>

#include <optional>

#include "base/files.hpp"
#include "base/site_packages.hpp"
#include "base/text.hpp"
#include "comm/communicator.hpp"
#include "device/cpu/portable_modules.hpp"
#include "fluvia/error.hpp"

namespace fluvia::cli {
namespace {

using device::KernelCache;

KernelCache writable_cache() {
  KernelCache cache;
  if (cache.folder().empty())
    throw InputError(cache.remark() + "; set FLUVIA_CACHE_DIR to a folder of your own");
  return cache;
}

std::string folder_row(const std::string& title, const std::filesystem::path& folder) {
  const auto entries = KernelCache::list(folder);
  double bytes = 0;
  for (const auto& entry : entries) bytes += entry.bytes;
  return fmt::format("{:<10}{:>6} modules{:>10}  {}\n", title, entries.size(), format_bytes(bytes),
                     folder.string());
}

}  // namespace

std::string describe_cache() {
  const KernelCache cache = writable_cache();
  std::string text =
      folder_row("compiled", cache.folder()) + folder_row("filled", device::portable_folder(cache));
  if (const auto shipped = in_site_packages("fluvia/kernels")) text += folder_row("shipped", *shipped);
  return text +
         fmt::format("Beyond {}, the compiled modules that have gone unused for longest are dropped.\n",
                     format_bytes(cache.limit()));
}

std::string clear_cache() {
  const KernelCache cache = writable_cache();
  int removed = 0;
  for (const std::filesystem::path& folder : {cache.folder(), device::portable_folder(cache)}) {
    for (const auto& entry : KernelCache::list(folder))
      removed += std::filesystem::remove(entry.file) ? 1 : 0;
  }
  return fmt::format("Removed {} modules from {}\n", removed, cache.folder().string());
}

RunOutcome fill_cache(const SolverCommand& command, const Inputs& inputs, RunOptions options) {
  constexpr int steps_that_reach_all_kernels = 2;
  const KernelCache cache = writable_cache();
  const comm::Communicator ranks = comm::Communicator::world();
  std::optional<TemporaryFolder> scratch;  // In the cache, since all ranks can reach that.
  std::vector<char> name;
  if (ranks.root()) {
    const std::string path = scratch.emplace(cache.folder()).path() / "results";
    name.assign(path.begin(), path.end());
  }
  ranks.broadcast(name);
  options.out = std::string(name.begin(), name.end());
  options.steps = options.steps.value_or(steps_that_reach_all_kernels);
  if (options.device == "auto") options.device = "cpu";
  options.on_progress = [](double, const std::string&) {};
  options.on_message = [](const std::string& line) {
    if (line.starts_with("Compiling ")) fmt::print("{}\n", line);
  };
  const device::PortableFilling filling;
  return command.run(inputs, options);
}

}  // namespace fluvia::cli
