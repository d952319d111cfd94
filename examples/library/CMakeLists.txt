# A project of its own, which uses an installed Fluvia:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(own_curve LANGUAGES CXX)

find_package(fluvia 0.1 REQUIRED)
add_executable(own_curve own_curve.cpp)
target_link_libraries(own_curve PRIVATE fluvia::fluvia)
