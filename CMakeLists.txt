cmake_minimum_required(VERSION 3.25)

# Machine code from Turing to the latest card that the toolkit knows, and PTX for later ones. A driver that is older than
# the toolkit cannot compile its PTX.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "CUDA architectures")
  set(takes_all_cards ON)
endif()
project(CudaFilters VERSION 0.1.0 LANGUAGES C CXX CUDA)
if(takes_all_cards AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY VALUE 75-real 80-real 90-real 100-real 120)
endif()

include(CMakeDependentOption)
include(GNUInstallDirs)
include(cmake/CompileOptions.cmake)
if(Slicer_DIR)
  include(cmake/AsSlicerExtension.cmake)
endif()

set(CudaFilters_ITK_MODULES
  ITKCommon ITKAnisotropicSmoothing ITKBinaryMathematicalMorphology ITKConnectedComponents ITKConvolution
  ITKCurvatureFlow ITKDistanceMap ITKImageFeature ITKImageFilterBase ITKImageFunction ITKImageGradient ITKImageGrid
  ITKImageIntensity ITKImageLabel ITKLabelMap ITKLabelVoting ITKMathematicalMorphology ITKRegionGrowing ITKSmoothing
  ITKThresholding ITKTransform ITKWatersheds)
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
cmake_dependent_option(CudaFilters_BUILD_COMMAND "Build the command, the factory, its plug-in and the Slicer modules" ON
  "NOT CudaFilters_IS_ITK_MODULE" OFF)
cmake_dependent_option(CudaFilters_BUILD_PYTHON "Build the cudafilters Python package" OFF
  "NOT CudaFilters_IS_ITK_MODULE" OFF)

cmake_dependent_option(CudaFilters_USE_VTK "Build vtkCudaImageFilter and the viewer, if VTK is found" ON
  "NOT CudaFilters_IS_ITK_MODULE" OFF)
if(CudaFilters_USE_VTK)
  find_package(VTK 9.1 CONFIG QUIET COMPONENTS
    CommonExecutionModel ImagingCore RenderingFreeType RenderingOpenGL2 RenderingUI)
  if(NOT VTK_FOUND)
    message(STATUS "No VTK 9.1 with rendering: leaving out vtkCudaImageFilter, cudafilters view and --preview")
  endif()
endif()

add_subdirectory(cuda)
add_subdirectory(filters)

if(CudaFilters_IS_ITK_MODULE)
  include(cmake/AsItkModule.cmake)
else()
  include(cmake/AsPackage.cmake)
  if(CudaFilters_BUILD_COMMAND OR CudaFilters_BUILD_PYTHON OR BUILD_TESTING)
    add_subdirectory(wrapping/catalog)
    add_subdirectory(wrapping/files)
    if(LINUX)
      add_subdirectory(wrapping/card)
    endif()
  endif()
  if(CudaFilters_BUILD_COMMAND OR BUILD_TESTING)
    add_subdirectory(wrapping/jobs)
    add_subdirectory(wrapping/cli)
    add_subdirectory(wrapping/demo)
    add_subdirectory(wrapping/factory)
    add_subdirectory(wrapping/slicer)
  endif()
  if(CudaFilters_USE_VTK AND VTK_FOUND)
    add_subdirectory(wrapping/vtk)
    if(TARGET CudaFiltersCommand)
      add_subdirectory(wrapping/viewer)
    endif()
  endif()
  if(CudaFilters_BUILD_PYTHON)
    add_subdirectory(wrapping/python)
  endif()

  # What cmake --install needs, without the tests.
  add_custom_target(CudaFiltersInstalled)
  foreach(target CudaFilters CudaFiltersTypes cudafilters CudaFiltersPlugin CudaFiltersFactory CudaFiltersVTK)
    if(TARGET ${target})
      add_dependencies(CudaFiltersInstalled ${target})
    endif()
  endforeach()

  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(test)
  endif()
endif()
