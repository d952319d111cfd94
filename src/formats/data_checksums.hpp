#pragma once

#include <string>

#include "fluvia/data.hpp"

// A few words that stand for a program's data, and that differ where the data do.

namespace fluvia::formats {

std::string checksum_text(const NumberArray& array);
/// It starts with "a table".
std::string checksum_text(const DataTable& table);
std::string checksum_text(const MeshArrays& mesh);

}  // namespace fluvia::formats
