#include "fluvia/version.hpp"

const char* fluvia::version() { return FLUVIA_VERSION; }
