#include <cmath>
#include <cstdlib>

#include "base/process.hpp"
#include "device/kernel_cache.hpp"
#include "device/open_device.hpp"
#include "device/probe_module.hpp"

namespace fluvia::device {
namespace {

TEST(ReferenceDevice, FillsNewMemoryWithNaN) {
  const auto device = open_device("reference");
  EXPECT_TRUE(std::isnan(Buffer<double>(*device, 3).get(2)));
}

TEST(ReferenceDevice, NamesTheKernelThatLeavesItsArray) {
  const auto device = open_device("reference");
  probes::ProbeModule probes(*device, Precision::double_);
  auto values = Buffer<int>::zeros(*device, 8);
  EXPECT_TRUE(testing::fails_with([&] { probes.add_previous(8, {values, 0}); }, {"AddPrevious", "index -1"}));
}

TEST(ReferenceDevice, BreaksAKernelThatReliesOnTheOrderOfItems) {
  const auto device = open_device("reference");
  probes::ProbeModule probes(*device, Precision::double_);
  Buffer<int> values(*device, std::vector(20, 1));
  probes.add_previous(19, {values, 1});
  EXPECT_LT(values.get(19), 20);
}

TEST(CpuDevice, AMissingCompilerIsAnErrorWithTheRemedy) {
  const std::string path = std::getenv("PATH");
  const std::string compiler = environment("FLUVIA_CXX").value_or("");
  setenv("PATH", "/nowhere", 1);
  unsetenv("FLUVIA_CXX");
  const auto device = open_device("cpu");
  const probes::ProbeModule probes(*device, Precision::double_);
  EXPECT_TRUE(
      testing::fails_with([&] { device->compile_modules(); }, {"no C++ compiler", "apt install g++"}));
  setenv("PATH", path.c_str(), 1);
  setenv("FLUVIA_CXX", compiler.c_str(), 1);
}

TEST(Device, CountsAllocationsAndTransfers) {
  const auto device = open_device("cpu");
  {
    const Buffer<double> buffer(*device, std::vector(10, 1.0));
    buffer.get(3);
    EXPECT_EQ(device->counters().bytes_held, 80);
  }
  EXPECT_EQ(device->counters().allocations, 1);
  EXPECT_EQ(device->counters().bytes_held, 0);
  EXPECT_EQ(device->counters().bytes_uploaded, 80);
  EXPECT_EQ(device->counters().bytes_downloaded, 8);
}

TEST(KernelCache, CompilesOnceForEachKeyAndMendsADamagedEntry) {
  const TemporaryFolder folder;
  const KernelCache cache(folder.path() / "cache");
  int compilations = 0;
  const auto compile = [&] { return "binary " + std::to_string(++compilations); };
  const auto entry = cache.find_or_compile("module", "key", compile);
  EXPECT_EQ(cache.find_or_compile("module", "key", compile).binary, "binary 1");
  EXPECT_EQ(cache.find_or_compile("module", "other key", compile).binary, "binary 2");
  write_file(entry.file, "B" + read_file(entry.file).substr(1));
  EXPECT_EQ(cache.find_or_compile("module", "key", compile).binary, "binary 3");
}

TEST(KernelCache, BeyondItsLimitDropsWhatHasGoneUnusedForLongest) {
  const TemporaryFolder folder;
  const KernelCache cache(folder.path(), 2500);
  const std::filesystem::path foreign = folder.path() / "notes";
  write_file(foreign, std::string(5000, 'x'));
  const auto use = [&](const char* key) {
    return cache.find_or_compile("module", key, [] { return std::string(1000, 'x'); }).file;
  };
  const auto now = std::filesystem::file_time_type::clock::now();
  const auto oldest = use("oldest");
  const auto unused = use("unused");
  std::filesystem::last_write_time(oldest, now - std::chrono::hours(2));
  std::filesystem::last_write_time(unused, now - std::chrono::hours(1));
  use("oldest");
  const auto newest = use("newest");
  EXPECT_FALSE(exists(unused));
  EXPECT_TRUE(exists(oldest) && exists(newest) && exists(foreign));
}

TEST(KernelCache, RefusesAFolderThatOthersCanWrite) {
  const TemporaryFolder folder;
  std::filesystem::permissions(folder.path(), std::filesystem::perms::all);
  EXPECT_TRUE(testing::fails_with([&] { const KernelCache cache(folder.path()); }, {"FLUVIA_CACHE_DIR"}));
}

}  // namespace
}  // namespace fluvia::device
