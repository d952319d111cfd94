#pragma once

#include <dlfcn.h>

#include <memory>
#include <string>

#include "fluvia/error.hpp"

namespace fluvia::device {

/// A shared library opened at run time.
class SharedLibrary {
 public:
  /// Pass RTLD_NODELETE for a library that starts threads or registers itself with another.
  explicit SharedLibrary(const std::string& file, int flags = 0)
      : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | flags)) {
    if (!handle_) throw Error(dlerror());
  }

  template <class Function>
  Function* symbol(const std::string& name) const {
    void* address = dlsym(handle_.get(), name.c_str());
    if (address == nullptr) throw Error(dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  struct Close {
    void operator()(void* handle) const { dlclose(handle); }
  };
  std::unique_ptr<void, Close> handle_;
};

}  // namespace fluvia::device
