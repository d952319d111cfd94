#include "device/module_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "device/embedded_headers.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {
namespace {

/// Pastes embedded headers in where they are first included, so that no compiler needs files and the
/// text alone identifies a module in the cache.
class Paster {
 public:
  void include(std::string_view path) {
    const auto headers = embedded_headers();
    const auto header = std::find_if(headers.begin(), headers.end(), [&](auto h) { return h.path == path; });
    if (header == headers.end()) {
      throw Error(fmt::format("{} is not device code, which lives in kernel/, kernels/ or physics/", path));
    }
    if (pasted_.insert(header->path).second) paste(header->path, header->text);
  }

  void paste(std::string_view path, std::string_view text) {
    constexpr std::string_view directive = "#include \"";
    result_ += fmt::format("#line 1 \"{}\"\n", path);
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (line.starts_with(directive)) {
        include(line.substr(directive.size(), line.find('"', directive.size()) - directive.size()));
        result_ += fmt::format("#line {} \"{}\"\n", number + 1, path);
      } else {
        result_.append(line == "#pragma once" ? "" : line).push_back('\n');
      }
    }
  }

  const std::string& result() const { return result_; }

 private:
  std::set<std::string_view> pasted_;
  std::string result_;
};

}  // namespace

std::string ModuleSource::text(const std::string& entry_header) const {
  Paster paster;
  paster.include(entry_header);
  for (const std::string& header : headers) paster.include(header);
  std::string generated = fmt::format(
      "namespace fluvia {{\n{}\nconstexpr int declared_scratch_bytes = {};\n}}\n", spec, scratch_bytes);
  for (int k = 0; k < std::ssize(kernels); ++k) {
    generated += fmt::format("using Kernel{0} = {1};\nstatic_assert(sizeof(Kernel{0}) == {2});\n", k,
                             kernels[k].type, kernels[k].bytes);
    generated += fmt::format("FLUVIA_ENTRY({}, Kernel{})\n", kernels[k].symbol(), k);
  }
  paster.paste(name + ".spec", generated);
  return paster.result();
}

std::string KernelSource::name() const {
  constexpr std::string_view ours = "fluvia::";
  std::string text = type;
  for (std::size_t at = text.find(ours); at != std::string::npos; at = text.find(ours, at))
    text.erase(at, ours.size());
  return text;
}

std::string KernelSource::symbol() const {
  std::string text;
  for (const char letter : name()) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      text += letter;
    } else if (letter == '-') {
      text += "minus";
    } else if (!text.ends_with('_')) {
      text += '_';
    }
  }
  if (text.ends_with('_')) text.pop_back();
  return text;
}

}  // namespace fluvia::device
