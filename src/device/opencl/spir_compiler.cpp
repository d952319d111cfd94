#include "device/opencl/spir_compiler.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "device/gpu/kernels/work_group.hpp"
#include "device/toolchain.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {
namespace {

// The OpenCL C side of device/opencl/kernels/entry.hpp. An argument may not hold pointers, so a kernel
// travels as words.

constexpr std::string_view entry_by_value = R"(
typedef struct {{ unsigned long words[{words}]; }} {symbol}_words;
void {symbol}_body(const void* arguments, int count, __global void* partials);
__kernel __attribute__((reqd_work_group_size({members}, 1, 1)))
void {symbol}({symbol}_words arguments, int count, unsigned long partials) {{
  {symbol}_body(&arguments, count, (__global void*)partials);
}})";

constexpr std::string_view entry_by_address = R"(
void {symbol}_body(const void* arguments, int count, __global void* partials);
__kernel __attribute__((reqd_work_group_size({members}, 1, 1)))
void {symbol}(unsigned long address, int count, unsigned long partials) {{
  unsigned long words[{words}];
  for (int k = 0; k < {words}; ++k) words[k] = ((__global const unsigned long*)address)[k];
  {symbol}_body(words, count, (__global void*)partials);
}})";

std::string entry_points(const ModuleSource& source, std::size_t parameter_bytes) {
  std::string text;
  for (const KernelSource& kernel : source.kernels) {
    text +=
        fmt::format(fmt::runtime(goes_by_value(kernel, parameter_bytes) ? entry_by_value : entry_by_address),
                    fmt::arg("symbol", kernel.symbol()), fmt::arg("words", word_count(kernel)),
                    fmt::arg("members", gpu::group_size(kernel.launch)));
  }
  return text;
}

}  // namespace

SpirCompiler::SpirCompiler(Intermediate format) : format_(format) {
  const std::string tool = format == Intermediate::spirv  ? "llvm-spirv"
                           : format == Intermediate::spir ? "clang"
                                                          : "opt";
  // Oldest first: a driver reads no bitcode that is newer than its own LLVM.
  for (const char* release : {"-14", "-15", "-16", "-17", "-18", "-19", ""}) {
    const auto clang = find_program(std::string("clang") + release);
    const auto last_tool = find_program(tool + release);
    if (!clang || !last_tool) continue;
    clang_ = *clang;
    last_tool_ = *last_tool;
    return;
  }
  throw InputError(fmt::format(
      "kernels are compiled with clang{}, and PATH has none; install release 14 to 19 (on Debian: "
      "apt install clang-14 llvm-14 llvm-spirv-14)",
      tool == "clang" ? "" : " and " + tool + " of one release"));
}

std::string SpirCompiler::compile(const ModuleSource& source, std::size_t parameter_bytes) const {
  const std::string body = source.text("device/opencl/kernels/entry.hpp");
  const std::string entries = entry_points(source, parameter_bytes);
  std::string key = file_identity(clang_) + file_identity(last_tool_) + entries + body;
  for (const auto& step : steps("")) key += join(step, " ");
  const auto run = [&] {
    const TemporaryFolder folder;
    write_file(folder.path() / "body.cpp", body);
    write_file(folder.path() / "entries.cl", entries);
    for (const auto& step : steps(folder.path())) run_compiler(step, source.name);
    return read_file(folder.path() / "module");
  };
  return cache_.find_or_compile(source.name, key, run).binary;
}

std::vector<std::vector<std::string>> SpirCompiler::steps(const std::filesystem::path& folder) const {
  const bool generic_pointers = format_ != Intermediate::spir_for_checks;
  std::vector<std::string> common = {clang_,           "--target=spir64",   "-c", "-emit-llvm", "-w", "-O2",
                                     "-fno-vectorize", "-fno-slp-vectorize"};
  // clang's optimiser brings in instructions that SPIR-V and Oclgrind do not have, and drivers have
  // optimisers of their own. That of PoCL 3, though, crashes on raw bitcode.
  if (format_ != Intermediate::spir) common.insert(common.end(), {"-Xclang", "-disable-llvm-passes"});
  std::vector<std::string> body = common;
  body.insert(body.end(), {"-std=c++17", "-fno-exceptions", "-fno-strict-aliasing", "-Xclang",
                           "-fconvergent-functions", folder / "body.cpp", "-o", folder / "body.bc"});
  if (generic_pointers) {
    body.insert(body.end(), {"-Xclang", "-fsycl-is-device"});  // Makes plain pointers generic.
  } else {
    body.emplace_back("-gline-tables-only");
  }
  std::vector<std::string> link = common;
  link.insert(link.end(), {generic_pointers ? "-cl-std=CL2.0" : "-cl-std=CL1.2", "-cl-no-stdinc", "-Xclang",
                           "-mlink-builtin-bitcode", "-Xclang", folder / "body.bc", folder / "entries.cl",
                           "-o", folder / (format_ == Intermediate::spir ? "module" : "linked.bc")});
  if (format_ == Intermediate::spir) return {body, link};

  std::vector<std::string> last = {last_tool_, folder / "linked.bc", "-o", folder / "module"};
  if (format_ == Intermediate::spirv) {
    last.emplace_back("--spirv-max-version=1.0");
  } else {
    last.insert(last.end(), {"-inline-threshold=1000000", "-use-noalias-intrinsic-during-inlining=false",
                             "-assume-default-is-flat-addrspace",
                             "-passes=cgscc(inline,function(sroa)),function(infer-address-spaces,early-cse,"
                             "simplifycfg,adce),globaldce"});
  }
  return {body, link, last};
}

}  // namespace fluvia::device
