# Script: writes OUTPUT, a C++ file in which FUNCTION, as HEADER declares it, returns the text of FILES.
# Each is named by its path below ROOT or, if it lies elsewhere, by its file name.
set(entries "")
foreach(file ${FILES})
  file(READ ${file} text)
  file(RELATIVE_PATH name ${ROOT} ${file})
  if(name MATCHES "^\\.\\./")
    get_filename_component(name ${file} NAME)
  endif()
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"

auto ${FUNCTION}() -> decltype(${FUNCTION}()) {
  using namespace std::string_view_literals;
  static constexpr decltype(${FUNCTION}())::value_type files[] = {
${entries}  };
  return files;
}
")
