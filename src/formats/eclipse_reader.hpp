#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::formats {

/// Goes through the named arrays of an ECLIPSE file, binary or formatted. All throws InputError with the
/// file's name.
class EclipseReader {
 public:
  /// `named_at` is for the error if there is no such file.
  EclipseReader(const std::filesystem::path& path, const Location& named_at);

  /// Moves to the next array, past any data that were not taken. False at the end.
  bool next();
  const std::string& name() const { return name_; }
  bool has_texts() const { return type_[0] == 'C'; }
  /// Either takes the data of the array. Texts are trimmed.
  std::vector<double> numbers();
  std::vector<std::string> texts();

 private:
  [[noreturn]] void fail(const std::string& what) const;
  std::size_t element_bytes() const;
  /// The bytes of the next Fortran record; none if they are not `wanted`.
  std::string record(std::size_t& bytes, bool wanted);
  /// Calls `visit` with the bytes or the text of each element.
  template <class Visit>
  void for_each_element(bool wanted, const Visit& visit);
  std::string formatted_item();

  Location where_;
  std::ifstream stream_;
  std::uintmax_t size_ = 0;
  bool is_formatted_ = false;
  std::string name_;
  std::string type_ = "MESS";
  std::int64_t left_ = 0;  ///< Of the array's elements.
};

}  // namespace fluvia::formats
