#include "base/site_packages.hpp"

#include <dlfcn.h>
#include <link.h>

namespace fluvia {
namespace {

/// The program or the shared library that this code is part of.
std::filesystem::path own_binary() {
  Dl_info symbol{};
  void* found = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &symbol, &found, RTLD_DL_LINKMAP);
  const auto* object = static_cast<const link_map*>(found);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  std::error_code ignored;
  return std::filesystem::canonical(is_program ? "/proc/self/exe" : object->l_name, ignored);
}

}  // namespace

std::optional<std::filesystem::path> in_site_packages(const std::filesystem::path& name) {
  static const std::filesystem::path package = own_binary().parent_path();
  std::error_code ignored;
  if (package.empty() || !std::filesystem::exists(package / "__init__.py", ignored)) return {};
  std::filesystem::path wanted = package.parent_path() / name;
  if (!std::filesystem::exists(wanted, ignored)) return {};
  return wanted;
}

}  // namespace fluvia
