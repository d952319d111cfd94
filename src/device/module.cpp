#include "device/module.hpp"

#include <cxxabi.h>

#include <cstdlib>

#include "fluvia/error.hpp"

namespace fluvia::device {

Module::Module(Device& device, std::string name, std::vector<std::string> headers, std::string spec)
    : device_(device), source_{std::move(name), std::move(headers), std::move(spec), {}} {
  device_.uncompiled_.push_back(this);
}

Module::~Module() { std::erase(device_.uncompiled_, this); }

int Module::add(const std::type_info& type, std::size_t bytes, LaunchInfo launch) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), &std::free);
  for (int k = 0; k < std::ssize(source_.kernels); ++k) {
    if (source_.kernels[k].type == name.get()) return k;
  }
  if (program_)
    throw Error(std::string(name.get()) + " joins module " + source_.name + " after its compilation");
  source_.kernels.push_back({name.get(), bytes, launch});
  return static_cast<int>(source_.kernels.size()) - 1;
}

}  // namespace fluvia::device
