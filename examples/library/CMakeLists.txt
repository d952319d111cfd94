# A project of its own, which uses an installed Fluvia:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(own_curve LANGUAGES CXX)

find_package(fluvia 0.1 REQUIRED)
foreach(program own_curve what_if)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE fluvia::fluvia)
endforeach()
