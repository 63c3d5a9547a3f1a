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

# ITK pipelines of the table's filters. It has no loops over pixels.
add_library(CudaFiltersPipeline STATIC support/Pipeline.cxx)
target_link_libraries(CudaFiltersPipeline PUBLIC CudaFiltersCatalog)
target_compile_options(CudaFiltersPipeline PRIVATE -O0)

add_subdirectory(benchmark)
add_subdirectory(emulator)

add_library(CudaFiltersTestSupport OBJECT support/Images.cxx support/RandomCase.cxx support/RandomGrids.cxx
  support/RandomReliefs.cxx support/Test.cxx)
cudafilters_build_by_folder(CudaFiltersTestSupport)
target_link_libraries(CudaFiltersTestSupport PUBLIC CudaFiltersPipeline GTest::gtest)
target_compile_options(CudaFiltersTestSupport PUBLIC -Og) # Takes a third of the time to compile.
set_source_files_properties(support/Test.cxx PROPERTIES COMPILE_DEFINITIONS
  "DEFAULT_DATA=\"${CudaFilters_TEST_DATA}\";DEFAULT_BASELINES=\"${CMAKE_CURRENT_SOURCE_DIR}/Baseline\"")

function(add_test_program name)
  add_executable(${name} ${ARGN})
  cudafilters_build_by_folder(${name})
  add_dependencies(${name} cudafilters CudaFiltersEmulated)
  target_link_libraries(${name} PRIVATE CudaFiltersTestSupport)
  set_target_properties(${name} PROPERTIES TEST_LAUNCHER "${on_device};any")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES TEST_FILTER -*HugeImage.Has*
    PROPERTIES TIMEOUT 900)
endfunction()

add_test_program(cudafilters-test
  cuda/LinearAlgorithmTest.cxx
  cuda/MorphologyAlgorithmTest.cxx
  cuda/RankAlgorithmTest.cxx
  cuda/DeviceFaultsTest.cxx
  cuda/ExecutorTest.cxx
  cuda/GuestTest.cxx
  filters/BaselineTest.cxx
  filters/BothDevicesTest.cxx
  filters/ChainTest.cxx
  filters/ClassicFailuresTest.cxx
  filters/ColorTest.cxx
  filters/DerivativesTest.cxx
  filters/DiffusionTest.cxx
  filters/FieldsTest.cxx
  filters/FloodTest.cxx
  filters/HugeImagesTest.cxx
  filters/MasksTest.cxx
  filters/MeasuresTest.cxx
  filters/MixedTypesTest.cxx
  filters/PipelineTest.cxx
  filters/PublishedCasesTest.cxx
  filters/RandomTest.cxx
  filters/ReportedFaultsTest.cxx
  filters/ResampleTest.cxx
  filters/SoakTest.cxx
  wrapping/CommandTest.cxx
  wrapping/FactoryTest.cxx
  wrapping/ParallelInflaterTest.cxx)
block() # Other targets below use the ITK_LIBRARIES of the filters.
  find_package(ITK CONFIG REQUIRED COMPONENTS ITKIOPNG)
  find_package(zlib-ng CONFIG REQUIRED)
  target_link_libraries(cudafilters-test PRIVATE CudaFiltersFactory CudaFiltersFiles zlib-ng::zlib ${ITK_LIBRARIES} ${CMAKE_DL_LIBS})
endblock()

# Without a card, these only start in order to be skipped.
add_test(NAME HugeImages COMMAND ${on_device} any $<TARGET_FILE:cudafilters-test> --gtest_filter=*HugeImage.Has*)
set_tests_properties(HugeImages PROPERTIES TIMEOUT 7200 SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")

if(TARGET CudaFiltersVTK)
  add_test_program(vtk-test wrapping/VtkTest.cxx)
  target_link_libraries(vtk-test PRIVATE CudaFiltersVTK VTK::ImagingCore)
endif()

# The tests of the kernel library again, and a few random cases of every filter.
add_test(NAME Sanitized.KernelLibrary COMMAND ${on_device} sanitized $<TARGET_FILE:cudafilters-test>
  --gtest_filter=Algorithm.*:Executor.*:DeviceFaults.*:Guest.*:-*AHugeWindow*:*ARampAndAnEdge*:*AnyWidth*)
# ITK's side would take most of the time under the sanitizers, and the plain run compares the same cases with it.
set_tests_properties(Sanitized.KernelLibrary PROPERTIES ENVIRONMENT CUDAFILTERS_TEST_ONLY_KERNELS=1)
add_test(NAME Sanitized.RandomCases COMMAND ${on_device} sanitized $<TARGET_FILE:cudafilters-test>
  --gtest_filter=Random*:Soak.*)
set_tests_properties(Sanitized.RandomCases PROPERTIES ENVIRONMENT "CUDAFILTERS_TEST_CASES=10;CUDAFILTERS_TEST_SOAK=60")
set_tests_properties(Sanitized.KernelLibrary Sanitized.RandomCases PROPERTIES COST 100) # The longest start first.

# The emulated card has slow doubles unless it is told otherwise, and the choice of kernels depends on that.
add_test(NAME Sanitized.FastDoubles COMMAND ${on_device} sanitized $<TARGET_FILE:cudafilters-test>
  --gtest_filter=RandomFilter.*Recursive*:Hessian.*)
set_tests_properties(Sanitized.FastDoubles PROPERTIES ENVIRONMENT "CUDAFILTERS_TEST_FAST_DOUBLES=1;CUDAFILTERS_TEST_CASES=30")

# glibc then takes the exp and pow of a processor without fused multiply-add.
add_test(NAME UnfusedLibm.Alone COMMAND emulated-kernel-test --gtest_filter=Exact.*)
add_test(NAME UnfusedLibm.Filters COMMAND ${on_device} any $<TARGET_FILE:cudafilters-test>
  --gtest_filter=RandomFilter.*Diffusion:RandomFilter.*Vesselness:RandomFilter.*Objectness*:Objectness.*)
set_tests_properties(UnfusedLibm.Alone UnfusedLibm.Filters PROPERTIES
  ENVIRONMENT "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4;CUDAFILTERS_TEST_CASES=40")

# These need no ITK. The first needs no device either.
add_executable(plan-test cuda/BlockPoolTest.cxx cuda/PlanTest.cxx)
target_link_libraries(plan-test PRIVATE CudaFiltersDevice GTest::gtest_main)
cudafilters_build_quickly(plan-test)
gtest_discover_tests(plan-test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 60)

add_executable(cudafilters-kernel-test cuda/ExactTest.cu cuda/KernelTest.cu)
target_link_libraries(cudafilters-kernel-test PRIVATE CudaFiltersDevice GTest::gtest_main)
set_target_properties(cudafilters-kernel-test PROPERTIES CUDA_RUNTIME_LIBRARY Static EXPORT_COMPILE_COMMANDS OFF)
gtest_discover_tests(cudafilters-kernel-test DISCOVERY_MODE PRE_TEST)

add_executable(race-test cuda/RaceTest.cxx)
target_link_libraries(race-test PRIVATE CudaFiltersThreadSanitized GTest::gtest_main)
add_test(NAME Sanitized.Threads COMMAND setarch --addr-no-randomize $<TARGET_FILE:race-test>) # As that sanitizer needs.

# The emulated library stands in for the real one, which also holds NVIDIA's runtime.
add_test(NAME NoExitOrAbort COMMAND ${CMAKE_NM} --dynamic --undefined-only
  $<TARGET_FILE:CudaFiltersEmulated> $<TARGET_FILE:CudaFilters> $<TARGET_FILE:CudaFiltersCatalog>)
set_tests_properties(NoExitOrAbort PROPERTIES FAIL_REGULAR_EXPRESSION " U (_?exit|_Exit|quick_exit|abort)[@\n]")

add_test(NAME InstalledPackage COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
  -DEXAMPLES=${PROJECT_SOURCE_DIR}/Documentation/examples -DGENERATOR=${CMAKE_GENERATOR}
  -DCOMPILER=${CMAKE_CXX_COMPILER} -DHAS_VTK=$<TARGET_EXISTS:CudaFiltersVTK> -P ${CMAKE_CURRENT_SOURCE_DIR}/InstalledPackage.cmake)

add_test(NAME Compatibility COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compatibility/run ${PROJECT_BINARY_DIR})

# Never built: it gives the linter a command line for sources that other builds compile.
file(GLOB examples ${PROJECT_SOURCE_DIR}/Documentation/examples/*.cxx compatibility/*.cxx)
add_library(CudaFiltersLinted OBJECT EXCLUDE_FROM_ALL ${examples} module/ModuleTest.cxx native/Native.cxx)
target_link_libraries(CudaFiltersLinted PRIVATE CudaFiltersFactory)
# One pixel type is enough, and one more for the filters of real pixels.
file(GLOB families ${PROJECT_SOURCE_DIR}/wrapping/catalog/cpu/families/*.cxx)
target_sources(CudaFiltersLinted PRIVATE ${families} ../wrapping/factory/MoreOverrides.cxx)
target_compile_definitions(CudaFiltersLinted PRIVATE CATALOG_DIMENSION=3)
set_source_files_properties(${families} ../wrapping/factory/MoreOverrides.cxx PROPERTIES COMPILE_DEFINITIONS CATALOG_PIXELS=int16_t)
set_source_files_properties(../wrapping/catalog/cpu/families/Fields.cxx PROPERTIES COMPILE_DEFINITIONS CATALOG_PIXELS=float)
set_source_files_properties(../wrapping/catalog/cpu/families/Grey.cxx PROPERTIES COMPILE_DEFINITIONS CATALOG_PIXELS=int16_t,float)
if(TARGET CudaFiltersVTK)
  target_link_libraries(CudaFiltersLinted PRIVATE CudaFiltersVTK)
endif()

if(TARGET CudaFiltersPlugin)
  # Stand-ins for programs with another ITK: all that the plug-in sees of one is a library's name and version.
  add_library(CudaFiltersOtherItk SHARED wrapping/OtherItk.cxx)
  set_target_properties(CudaFiltersOtherItk PROPERTIES OUTPUT_NAME ITKCommon-0.1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_executable(other-itk wrapping/OtherItkHost.cxx)
  target_link_libraries(other-itk PRIVATE CudaFiltersOtherItk)
  add_executable(static-itk wrapping/OtherItkHost.cxx wrapping/OtherItk.cxx)
  target_link_libraries(CudaFiltersOtherItk PRIVATE ${CMAKE_DL_LIBS})
  target_link_libraries(static-itk PRIVATE ${CMAKE_DL_LIBS})
  add_library(older-transforms MODULE wrapping/OlderTransforms.cxx)
  set_target_properties(older-transforms PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  # Knows nothing of this project.
  add_executable(plain-itk wrapping/PlainItk.cxx)
  target_include_directories(plain-itk SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
  target_link_libraries(plain-itk PRIVATE ${ITK_LIBRARIES})
  target_compile_options(plain-itk PRIVATE -O0)

  add_executable(own-image wrapping/OwnImage.cxx)
  target_link_libraries(own-image PRIVATE CudaFiltersFactory)
  target_compile_options(own-image PRIVATE -O0)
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
