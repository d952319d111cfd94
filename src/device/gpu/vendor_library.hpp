#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "device/shared_library.hpp"

namespace fluvia::device {

/// An object that a vendor's library owns.
using Handle = std::unique_ptr<void, std::function<void(void*)>>;

/// A vendor's C library, opened on demand. We declare the few functions that we call, so that the build
/// needs no SDK. Their statuses are 0 for success.
class VendorLibrary : public SharedLibrary {
 public:
  explicit VendorLibrary(const std::string& file) : SharedLibrary(file, RTLD_NODELETE) {}
  VendorLibrary(const VendorLibrary&) = delete;
  VendorLibrary& operator=(const VendorLibrary&) = delete;
  virtual ~VendorLibrary() = default;

  /// Throws unless `status` is 0.
  void check(int status, const std::string& function) const;

 private:
  virtual std::string describe(int status) const = 0;
};

/// A function that returns a status, which a call checks.
template <class... Parameters>
class Call {
 public:
  Call(const VendorLibrary& library, std::string name)
      : library_(library), name_(std::move(name)), function_(library.symbol<int(Parameters...)>(name_)) {}

  void operator()(Parameters... arguments) const { check(function_(arguments...)); }

  /// For a caller that expects certain failures, and passes the rest to `check`.
  [[nodiscard]] int status(Parameters... arguments) const { return function_(arguments...); }
  void check(int status) const { library_.check(status, name_); }

  /// Has this function destroy `object`. A failure there has nowhere to go.
  Handle owning(void* object) const { return {object, function_}; }

 private:
  const VendorLibrary& library_;
  std::string name_;
  int (*function_)(Parameters...);
};

/// Where to look for a vendor's library `name`: the loader's own places, then `lib64` and `lib` of each
/// root, which is a folder or `$VARIABLE`.
std::vector<std::string> library_candidates(const std::string& name, const std::vector<std::string>& roots);

/// The file that the loader finds for the first of `candidates` that it can load. Throws InputError, with
/// `remedy`, if there is none.
std::filesystem::path locate_library(const std::vector<std::string>& candidates, const std::string& remedy);

/// The same, opened as a `Library`. One that lacks a function is too old, which has the same remedy.
template <class Library>
std::shared_ptr<const Library> load_library(const std::vector<std::string>& candidates,
                                            const std::string& remedy) {
  const std::filesystem::path file = locate_library(candidates, remedy);
  try {
    return std::make_shared<const Library>(file);
  } catch (const Error& error) {
    throw InputError(error.what() + ("; " + remedy));
  }
}

}  // namespace fluvia::device
