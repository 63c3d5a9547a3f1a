cmake_minimum_required(VERSION 3.29) # For TEST_LAUNCHER.

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(CudaFilters_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Public images and cases.tsv. Tests that need them are skipped if it is missing.")

set(on_device ${PROJECT_BINARY_DIR}/bin/on-device)

add_subdirectory(benchmark)
add_subdirectory(emulator)

add_executable(cudafilters-test
  cuda/AlgorithmTest.cxx
  cuda/ExecutorTest.cxx
  filters/BaselineTest.cxx
  filters/ChainTest.cxx
  filters/ClassicFailuresTest.cxx
  filters/ColorTest.cxx
  filters/MixedTypesTest.cxx
  filters/PipelineTest.cxx
  filters/PublishedCasesTest.cxx
  filters/RandomTest.cxx
  support/Images.cxx
  support/RandomCase.cxx
  support/Test.cxx
  wrapping/CommandTest.cxx)
add_dependencies(cudafilters-test cudafilters CudaFiltersEmulated)
target_link_libraries(cudafilters-test PRIVATE CudaFiltersFiles GTest::gtest)
target_compile_options(cudafilters-test PRIVATE -O1) # Halves the time to compile.
set_source_files_properties(support/Test.cxx PROPERTIES COMPILE_DEFINITIONS
  "DEFAULT_DATA=\"${CudaFilters_TEST_DATA}\";DEFAULT_BASELINES=\"${CMAKE_CURRENT_SOURCE_DIR}/Baseline\"")

set_target_properties(cudafilters-test PROPERTIES TEST_LAUNCHER "${on_device};any")
gtest_discover_tests(cudafilters-test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

# The tests of the kernel library again, and a few random cases of every filter.
add_test(NAME Sanitized.KernelLibrary COMMAND ${on_device} sanitized $<TARGET_FILE:cudafilters-test>
  --gtest_filter=Algorithm.*:Executor.*:DeviceFaults.*:-*Forked*)
add_test(NAME Sanitized.RandomCases COMMAND ${on_device} sanitized $<TARGET_FILE:cudafilters-test>
  --gtest_filter=Random*)
set_tests_properties(Sanitized.RandomCases PROPERTIES ENVIRONMENT CUDAFILTERS_TEST_CASES=15)

add_test(NAME InstalledPackage COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
  -DEXAMPLES=${PROJECT_SOURCE_DIR}/Documentation/examples -DGENERATOR=${CMAKE_GENERATOR}
  -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/InstalledPackage.cmake)

# Never built: it gives the linter a command line for the example.
add_library(CudaFiltersExample OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/Documentation/examples/Denoise.cxx)
target_link_libraries(CudaFiltersExample PRIVATE CudaFilters)
