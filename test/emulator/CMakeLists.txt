find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)

list(TRANSFORM CudaFilters_DEVICE_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/cuda/ OUTPUT_VARIABLE device_sources)
set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CXX)
set_source_files_properties(${PROJECT_SOURCE_DIR}/cuda/rank/Network.cu Runtime.cxx PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(CudaFiltersEmulatedOptions INTERFACE)
target_include_directories(CudaFiltersEmulatedOptions INTERFACE . ${PROJECT_SOURCE_DIR})
target_include_directories(CudaFiltersEmulatedOptions SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/cuda)
target_compile_options(CudaFiltersEmulatedOptions INTERFACE
  -fno-strict-aliasing -fno-semantic-interposition -Wno-unknown-pragmas)
target_link_libraries(CudaFiltersEmulatedOptions INTERFACE Boost::context Threads::Threads)
add_dependencies(CudaFiltersEmulatedOptions CudaFiltersNetworks)

# What runs in fibers, and what runs in the host's threads.
set(host_pattern "/(core|executor|plan|runtime)/[A-Za-z]+\\.(cu|cxx)$")
set(kernel_sources ${device_sources})
set(host_sources ${device_sources})
list(FILTER kernel_sources EXCLUDE REGEX ${host_pattern})
list(FILTER host_sources INCLUDE REGEX ${host_pattern})
list(APPEND kernel_sources Grid.cxx Intrinsics.cxx)
list(APPEND host_sources Cards.cxx Runtime.cxx)

function(add_emulated_kernels target)
  add_library(${target} OBJECT ${kernel_sources})
  target_link_libraries(${target} PRIVATE CudaFiltersEmulatedOptions)
  target_compile_options(${target} PRIVATE ${ARGN})
  cudafilters_build_by_folder(${target})
endfunction()

# Watching the scopes of the kernels' variables would take a third of the time to compile.
set(sanitizers -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
add_emulated_kernels(CudaFiltersEmulatedKernels -O2)
list(FILTER kernel_sources EXCLUDE REGEX /cuda/ndimage/) # Only Python calls those, and it does not run under the sanitizers.
add_emulated_kernels(CudaFiltersSanitizedKernels ${sanitizers} -fno-sanitize-address-use-after-scope)

# Each has the file name of the real library, so that preloading it takes the real one's place.
function(add_emulated_device target directory kernels)
  add_library(${target} SHARED ${host_sources})
  cudafilters_build_by_folder(${target})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${kernels}>)
  target_link_libraries(${target} PRIVATE CudaFiltersEmulatedOptions)
  target_include_directories(${target} INTERFACE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PUBLIC ${ARGN})
  target_link_options(${target} PUBLIC ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME CudaFiltersDevice LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${directory})
endfunction()

add_emulated_device(CudaFiltersEmulated emulated CudaFiltersEmulatedKernels -O2)
add_emulated_device(CudaFiltersSanitized sanitized CudaFiltersSanitizedKernels ${sanitizers})
add_emulated_device(CudaFiltersThreadSanitized thread-sanitized CudaFiltersEmulatedKernels -O1 -g1 -fsanitize=thread)
set_target_properties(CudaFiltersSanitizedKernels CudaFiltersSanitized CudaFiltersThreadSanitized
  PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Under the sanitizers, the median networks take longer to optimize than to run, and the address sanitizer alone is
# enough for their pointers. The scheduler of fibers is not under test, and checking it would take a third of the time.
set(is_sanitized "$<STREQUAL:$<TARGET_PROPERTY:NAME>,CudaFiltersSanitizedKernels>")
set_source_files_properties(${PROJECT_SOURCE_DIR}/cuda/rank/Network.cu PROPERTIES COMPILE_OPTIONS
  "-O1;$<${is_sanitized}:-O0;-fno-sanitize=null,object-size,pointer-overflow>")
set_source_files_properties(Grid.cxx Intrinsics.cxx PROPERTIES COMPILE_OPTIONS
  "$<${is_sanitized}:-O2;-fno-sanitize=undefined;--param=asan-instrument-reads=0;--param=asan-instrument-writes=0>")

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
  OUTPUT_VARIABLE address_sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(on-device.in ${PROJECT_BINARY_DIR}/bin/on-device @ONLY)

set_source_files_properties(../cuda/ExactTest.cu ../cuda/KernelTest.cu PROPERTIES LANGUAGE CXX)
add_executable(emulated-kernel-test ../cuda/ExactTest.cu ../cuda/KernelTest.cu)
target_link_libraries(emulated-kernel-test PRIVATE CudaFiltersEmulated CudaFiltersEmulatedOptions GTest::gtest_main)
gtest_discover_tests(emulated-kernel-test TEST_PREFIX Emulated. DISCOVERY_MODE PRE_TEST)
