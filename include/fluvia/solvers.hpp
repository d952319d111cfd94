#pragma once

#include "fluvia/cfd.hpp"
#include "fluvia/flood.hpp"
#include "fluvia/mhd.hpp"
#include "fluvia/ode.hpp"
#include "fluvia/reservoir.hpp"
