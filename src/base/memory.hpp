#pragma once

#include <string>

#include "fluvia/error.hpp"

namespace fluvia {

/// The refusal of a case that does not fit into memory.
class TooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// The bytes of the machine, or the fewer that a container or a batch job is given.
double machine_memory();

/// Throws TooLarge unless this process can hold `bytes`, before the system would end it without a word.
/// `what` is the subject of the message. `processes` like this one share the machine.
void require_memory(double bytes, const std::string& what, const Location& where, int processes = 1);

}  // namespace fluvia
