#include "device/toolchain.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {
namespace {

SharedLibrary load_from_memory(const std::string& binary, int flags) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fdopen(memfd_create("kernels", MFD_CLOEXEC), "w"),
                                                   std::fclose);
  if (!file || std::fwrite(binary.data(), binary.size(), 1, file.get()) != 1 || std::fflush(file.get()) != 0)
    throw Error(fmt::format("cannot hold the compiled kernels in memory: {}", std::strerror(errno)));
  // The loader knows libraries by their names, and a descriptor's number is soon used again.
  const TemporaryFolder folder;
  const std::filesystem::path name = folder.path() / "module.so";
  std::filesystem::create_symlink(fmt::format("/proc/self/fd/{}", fileno(file.get())), name);
  return SharedLibrary(name, flags);
}

}  // namespace

void run_compiler(const std::vector<std::string>& command, const std::string& module,
                  const std::vector<std::string>& variables) {
  const ProcessResult result = run_process(command, variables);
  if (result.status != 0) throw_compile_error(command.front(), module, result.output);
}

void throw_compile_error(const std::string& compiler, const std::string& module, const std::string& log) {
  throw Error(fmt::format("{} cannot compile the kernels of {}:\n{}", compiler, module, log.substr(0, 6000)));
}

std::string compile_library(std::vector<std::string> command, const std::string& module,
                            const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "module.cpp", text);
  command.insert(command.end(), {folder.path() / "module.cpp", "-o", folder.path() / "module.so"});
  // zig would keep a copy of each module for ever.
  const std::string here = folder.path();
  run_compiler(command, module, {"ZIG_GLOBAL_CACHE_DIR=" + here, "ZIG_LOCAL_CACHE_DIR=" + here});
  return read_file(folder.path() / "module.so");
}

SharedLibrary load_library(const KernelCache& cache, const std::vector<std::string>& command,
                           const std::string& module, const std::string& text, const std::string& processor,
                           int flags) {
  const std::string key = join(command, " ") + file_identity(command.front()) + processor + text;
  return load_entry(
      cache.find_or_compile(module, key, [&] { return compile_library(command, module, text); }), flags);
}

SharedLibrary load_entry(const KernelCache::Entry& entry, int flags) {
  if (entry.file.empty()) return load_from_memory(entry.binary, flags);
  try {
    return SharedLibrary(entry.file, flags);
  } catch (const Error&) {
    return load_from_memory(entry.binary, flags);  // The file system may be mounted noexec.
  }
}

}  // namespace fluvia::device
