find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(wxWidgets 3.2 REQUIRED COMPONENTS base)  # It decodes text.
fluvia_layer(PUBLIC fmt::fmt PRIVATE OpenMP::OpenMP_CXX ${wxWidgets_LIBRARIES} ${CMAKE_DL_LIBS})
target_include_directories(fluvia_base SYSTEM PRIVATE ${wxWidgets_INCLUDE_DIRS})
target_compile_definitions(fluvia_base PRIVATE ${wxWidgets_DEFINITIONS} wxUSE_GUI=0)
target_compile_definitions(fluvia_base PRIVATE FLUVIA_VERSION="${PROJECT_VERSION}")
