cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code from Turing to Hopper, and PTX for later cards.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "CUDA architectures")
endif()
project(CudaFilters VERSION 0.1.0 LANGUAGES C CXX CUDA)

include(CMakeDependentOption)
include(GNUInstallDirs)
include(cmake/CompileOptions.cmake)

set(CudaFilters_ITK_MODULES
  ITKCommon ITKBinaryMathematicalMorphology ITKConvolution ITKImageFilterBase ITKImageIntensity ITKLabelVoting
  ITKMathematicalMorphology ITKSmoothing)
if(NOT ITK_SOURCE_DIR)
  find_package(ITK 5.2 CONFIG REQUIRED COMPONENTS ${CudaFilters_ITK_MODULES})
  set(BUILD_SHARED_LIBS ${ITK_BUILD_SHARED})
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

# An installed ITK lacks the macros for modules; its source and build trees have them.
if(ITK_SOURCE_DIR OR EXISTS ${ITK_CMAKE_DIR}/ITKModuleExternal.cmake)
  set(CudaFilters_IS_ITK_MODULE ON)
else()
  set(CudaFilters_IS_ITK_MODULE OFF)
  option(BUILD_TESTING "Build the tests, the emulated device and the benchmark" OFF)
  set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
cmake_dependent_option(CudaFilters_BUILD_COMMAND "Build the cudafilters command, the factory and its plug-in" ON
  "NOT CudaFilters_IS_ITK_MODULE" OFF)
cmake_dependent_option(CudaFilters_BUILD_PYTHON "Build the cudafilters Python package" OFF
  "NOT CudaFilters_IS_ITK_MODULE" OFF)

add_subdirectory(cuda)
add_subdirectory(filters)

if(CudaFilters_IS_ITK_MODULE)
  include(cmake/AsItkModule.cmake)
else()
  include(cmake/AsPackage.cmake)
  if(CudaFilters_BUILD_COMMAND OR CudaFilters_BUILD_PYTHON OR BUILD_TESTING)
    add_subdirectory(wrapping/catalog)
  endif()
  if(CudaFilters_BUILD_COMMAND OR BUILD_TESTING)
    add_subdirectory(wrapping/cli)
    add_subdirectory(wrapping/factory)
  endif()
  if(CudaFilters_BUILD_PYTHON)
    add_subdirectory(wrapping/python)
  endif()
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(test)
  endif()
endif()
