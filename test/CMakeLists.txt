if(COMMAND itk_module_test) # ITK's module system adds this folder itself.
  include(module/InItkModuleSystem.cmake)
  return()
endif()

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
  wrapping/CommandTest.cxx
  wrapping/FactoryTest.cxx)
add_dependencies(cudafilters-test cudafilters CudaFiltersEmulated)
target_link_libraries(cudafilters-test PRIVATE CudaFiltersFactory CudaFiltersFiles GTest::gtest)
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

# Never built: it gives the linter a command line for sources that other builds compile.
file(GLOB examples ${PROJECT_SOURCE_DIR}/Documentation/examples/*.cxx)
add_library(CudaFiltersLinted OBJECT EXCLUDE_FROM_ALL ${examples} module/ModuleTest.cxx)
target_link_libraries(CudaFiltersLinted PRIVATE CudaFiltersFactory)

if(TARGET CudaFiltersPlugin)
  # Stand-ins for programs with another ITK: all that the plug-in sees of one is a library's name and version.
  add_library(CudaFiltersOtherItk SHARED wrapping/OtherItk.cxx)
  set_target_properties(CudaFiltersOtherItk PROPERTIES OUTPUT_NAME ITKCommon-0.1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_executable(other-itk wrapping/OtherItkHost.cxx)
  target_link_libraries(other-itk PRIVATE CudaFiltersOtherItk)
  add_executable(static-itk wrapping/OtherItkHost.cxx wrapping/OtherItk.cxx)

  # Knows nothing of this project.
  add_executable(plain-itk wrapping/PlainItk.cxx)
  target_include_directories(plain-itk SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
  target_link_libraries(plain-itk PRIVATE ${ITK_LIBRARIES})
  target_compile_options(plain-itk PRIVATE -O0)
endif()

if(CudaFilters_BUILD_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND ${on_device} any ${Python_EXECUTABLE} -m pytest -ra ${file})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "== [0-9]+ skipped in" ENVIRONMENT_MODIFICATION
      "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin;CUDAFILTERS_TEST_DATA=set:${CudaFilters_TEST_DATA}")
  endforeach()
endif()
