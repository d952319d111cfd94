#pragma once

#include <hdf5.h>

namespace fluvia::run::hdf5 {

struct Failure {};

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Failure{};
  return status;
}

/// Owns an HDF5 object.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Stops the library from printing its own errors, and from closing at exit a file that a full disk broke.
inline void start_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

}  // namespace fluvia::run::hdf5
