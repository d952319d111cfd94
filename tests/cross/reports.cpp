#include "cross/reports.hpp"

#include <sstream>

namespace fluvia::cross {
namespace {

/// Where `label` ends, the first time that it stands in `text` after `from`.
std::size_t after(const std::string& text, const std::string& label, std::size_t from = 0) {
  const std::size_t at = text.find(label, from);
  if (at == std::string::npos) throw Error("the compiler's report lacks \"" + label + "\"");
  return at + label.size();
}

int number_after(const std::string& text, const std::string& label, std::size_t from) {
  return std::stoi(text.substr(text.find_first_of("0123456789", after(text, label, from)), 20));
}

/// The body of the PTX function whose head holds `head`.
std::string ptx_function(const std::string& ptx, const std::string& head) {
  const std::size_t begin = after(ptx, head);
  return ptx.substr(begin, after(ptx, "\n}\n", begin) - begin);
}

bool computes_in_double(const std::string& ptx) {
  std::istringstream lines(ptx);
  for (std::string line; std::getline(lines, line);) {
    std::string instruction;
    std::istringstream(line) >> instruction;
    // NVIDIA's own sinf, cosf and tanf reduce a huge argument with one product by pi / 2^65, between
    // two conversions. A conversion alone computes nothing.
    const bool moves = instruction.starts_with("cvt") || instruction.starts_with("mov") ||
                       instruction.starts_with("ld") || instruction.starts_with("st");
    if (instruction.ends_with(".f64") && !moves && line.find("0d3BF921FB54442D19") == std::string::npos) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<KernelReport> report(const device::Nvrtc& nvrtc, int capability,
                                 const device::ModuleSource& module) {
  auto recipe = nvrtc.recipe(capability);
  recipe.options.emplace_back("--ptxas-options=--verbose");
  recipe.outputs = {"PTX", "ProgramLog"};
  const std::string text = nvrtc.compile(module, recipe);
  // Functions that were not inlined come before the kernels, and count against all of them.
  const bool shared_doubles = computes_in_double(text.substr(0, text.find(".entry ")));
  std::vector<KernelReport> reports;
  for (int k = 0; k < std::ssize(module.kernels); ++k) {
    const std::string symbol = module.kernels[k].symbol();
    const std::size_t at = after(text, "Function properties for " + symbol + "\n");
    reports.push_back(
        {.registers = number_after(text, "Used ", at),
         .spilled_bytes = number_after(text, "stack frame, ", at),
         .stack_bytes = number_after(text, "", at),
         .doubles = shared_doubles || computes_in_double(ptx_function(text, ".entry " + symbol + "("))});
  }
  return reports;
}

std::vector<KernelReport> report(const device::Hiprtc& hiprtc, const std::string& architecture,
                                 const device::ModuleSource& module) {
  auto recipe = device::Hiprtc::recipe(architecture);
  recipe.options.emplace_back("-Rpass-analysis=kernel-resource-usage");
  recipe.outputs = {"ProgramLog"};
  const std::string text = hiprtc.compile(module, recipe);
  std::vector<KernelReport> reports;
  for (int k = 0; k < std::ssize(module.kernels); ++k) {
    const std::size_t at = after(text, "Function Name: " + module.kernels[k].symbol() + " ");
    reports.push_back({.registers = number_after(text, " VGPRs: ", at),
                       .spilled_bytes = 4 * number_after(text, "VGPRs Spill: ", at),
                       .stack_bytes = number_after(text, "ScratchSize [bytes/lane]: ", at)});
  }
  return reports;
}

}  // namespace fluvia::cross
