#include "standin/translation.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::standin {
namespace {

/// Without comments and the places in the source, which change more often than the code.
std::string code_of(std::string_view ptx) {
  ptx = ptx.substr(0, ptx.find(".section"));
  std::string code;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, ptx.find('\n'));
    ptx.remove_prefix(std::min(line.size() + 1, ptx.size()));
    const std::string_view word = trim(line).substr(0, trim(line).find_first_of(" \t"));
    if (word != ".loc" && word != ".file") code.append(line.substr(0, line.find("//"))).push_back('\n');
  }
  return code;
}

void run_tool(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(result.output);
}

}  // namespace

std::filesystem::path translate(std::string_view ptx) {
  const std::filesystem::path translator = STANDIN_SOURCE_DIR "/ptx";
  const std::string code = code_of(ptx);
  std::string key = code;
  for (const char* name :
       {"../machine.h", "prelude.h", "to_c.py", "function.py", "instructions.py", "operands.py"})
    key += read_file(translator / name);
  const std::filesystem::path cache =
      environment("XDG_CACHE_HOME").value_or(environment("HOME").value_or(".") + "/.cache") +
      "/fluvia/standin";
  std::filesystem::path library = cache / fmt::format("{:016x}.so", std::hash<std::string>{}(key));
  if (std::filesystem::exists(library)) return library;

  const TemporaryFolder folder;
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  write_file(file("module.ptx"), code);
  run_tool({"python3", "-B", translator / "to_c.py", file("module.ptx"), file("module.c")});
  // The library finds the driver's functions by the driver's name, which is loaded already.
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(translate), &self);
  run_tool({"cc", "-w", "-Og", "-mfma", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno",
            "-ffp-contract=off", "-fPIC", "-shared", "-Wl,-Bsymbolic", "-I" + translator.string(),
            file("module.c"), "-o", file("module.so"), self.dli_fname, "-lm"});
  std::filesystem::create_directories(cache);
  write_file(library, read_file(file("module.so")));
  return library;
}

}  // namespace fluvia::standin
