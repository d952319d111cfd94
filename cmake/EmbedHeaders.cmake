# Script: writes OUTPUT, a C++ file that holds the text of HEADERS (paths relative to ROOT).
set(entries "")
foreach(header ${HEADERS})
  file(READ ${ROOT}/${header} text)
  string(APPEND entries "      {\"${header}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"device/embedded_headers.hpp\"

std::span<const fluvia::device::EmbeddedHeader> fluvia::device::embedded_headers() {
  static constexpr EmbeddedHeader headers[] = {
${entries}  };
  return headers;
}
")
