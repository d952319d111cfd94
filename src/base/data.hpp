#pragma once

#include <string>
#include <vector>

#include "fluvia/data.hpp"

namespace fluvia {

/// Such as "(3, 4)".
std::string shape_text(const std::vector<int>& shape);

/// The shape of `count` numbers on a grid: the grid's own, or with a last axis of components.
std::vector<int> shape_on(std::vector<int> grid, std::size_t count);

/// Puts the rows of an array in the opposite order.
void reverse_rows(std::vector<double>& values, int rows);

/// Throws the InputError for a name that is not among those `known`. `kind` is a word such as "field".
[[noreturn]] void refuse_name(const std::string& kind, const std::string& name,
                              const std::vector<std::string>& known);

}  // namespace fluvia
