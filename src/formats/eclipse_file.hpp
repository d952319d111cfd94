#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

namespace fluvia::formats {

/// Writes the named arrays of an ECLIPSE result file: big-endian Fortran records in blocks.
class EclipseFile {
 public:
  explicit EclipseFile(std::filesystem::path path);
  /// Continues a file after its first `count` groups, each of which starts with the array `first_array`.
  EclipseFile(std::filesystem::path path, std::string_view first_array, int count);

  void integers(std::string_view name, std::span<const int> values);
  void reals(std::string_view name, std::span<const float> values);
  void doubles(std::string_view name, std::span<const double> values);
  void logicals(std::string_view name, std::span<const int> values);
  /// Padded to eight characters, or to the longest if one has more.
  void texts(std::string_view name, std::span<const std::string> values);
  void message(std::string_view name);

  /// Hands all to the system. Throws if the disk is full.
  void flush();

 private:
  void header(std::string_view name, std::size_t count, std::string_view type);
  void record(std::string_view bytes);
  template <class T>
  void numbers(std::string_view name, std::string_view type, std::span<const T> values);

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace fluvia::formats
