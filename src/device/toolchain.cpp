#include "device/toolchain.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {

void run_compiler(const std::vector<std::string>& command, const std::string& module) {
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw_compile_error(command.front(), module, result.output);
}

void throw_compile_error(const std::string& compiler, const std::string& module, const std::string& log) {
  throw Error(fmt::format("{} cannot compile the kernels of {}:\n{}", compiler, module, log.substr(0, 6000)));
}

std::filesystem::path build_library(const KernelCache& cache, std::vector<std::string> command,
                                    const std::string& module, const std::string& text,
                                    const std::string& processor) {
  const std::string key = join(command, " ") + file_identity(command.front()) + processor + text;
  const auto compile = [&] {
    const TemporaryFolder folder;
    write_file(folder.path() / "module.cpp", text);
    command.insert(command.end(), {folder.path() / "module.cpp", "-o", folder.path() / "module.so", "-lm"});
    run_compiler(command, module);
    return read_file(folder.path() / "module.so");
  };
  return cache.find_or_compile(module, key, compile).file;
}

}  // namespace fluvia::device
