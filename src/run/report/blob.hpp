#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace fluvia::run::report {

using Json = nlohmann::ordered_json;

/// All the page's numbers, which its description refers to by offset and count.
class Blob {
 public:
  template <class T>
  Json add(const std::vector<T>& values) {
    const std::size_t offset = (bytes_.size() + 7) / 8 * 8;
    bytes_.resize(offset);
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return {offset, values.size()};
  }

  std::string base64() {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bytes_.resize((bytes_.size() + 2) / 3 * 3);
    std::string text(bytes_.size() / 3 * 4, '\0');
    for (std::size_t k = 0; k < bytes_.size() / 3; ++k) {
      const auto* const in = reinterpret_cast<const unsigned char*>(&bytes_[3 * k]);
      const int group = in[0] << 16 | in[1] << 8 | in[2];
      for (int digit = 0; digit < 4; ++digit) text[4 * k + digit] = digits[group >> (18 - 6 * digit) & 63];
    }
    return text;
  }

 private:
  std::string bytes_;
};

}  // namespace fluvia::run::report
