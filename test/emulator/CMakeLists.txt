find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)

get_target_property(device_sources CudaFiltersDevice SOURCES)
list(TRANSFORM device_sources PREPEND ${PROJECT_SOURCE_DIR}/cuda/)
set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CXX)

# Each has the file name of the real library, so that preloading it takes the real one's place.
function(add_emulated_device target directory)
  add_library(${target} SHARED ${device_sources} Grid.cxx Intrinsics.cxx Runtime.cxx)
  add_dependencies(${target} CudaFiltersNetworks)
  target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/cuda)
  target_compile_options(${target} PRIVATE -fno-strict-aliasing -fno-semantic-interposition -Wno-unknown-pragmas ${ARGN})
  target_link_libraries(${target} PRIVATE Boost::context Threads::Threads)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME CudaFiltersDevice LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${directory})
endfunction()

add_emulated_device(CudaFiltersEmulated emulated -O2)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_emulated_device(CudaFiltersSanitized sanitized -O1 -g1 ${sanitizers})
target_link_options(CudaFiltersSanitized PRIVATE ${sanitizers})
set_target_properties(CudaFiltersSanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
  OUTPUT_VARIABLE address_sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(on-device.in ${PROJECT_BINARY_DIR}/bin/on-device @ONLY)
